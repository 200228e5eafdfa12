# shellcheck shell=bash
# Makes what the commands of one page of the manual take for granted. ManualIT sources it, with the
# page as its argument.

export OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive BROWSER=true
gcc -O2 -g -fopenmp -fopenacc -fopt-info-vec-all -Wall -Wextra -Werror -I"$ROOT/include" "$ROOT/test-data/manual/program.c" -o program 2>build.log
for name in a.out solver old new; do cp program $name; done

# Whatever its argument, it is too quick to tune, and just long enough for advice.
small_product() { sed 's/atoi(argv\[1\])/100/' "$W/product.c" >product.c; }

case $1 in
  README.md)
    small_product
    cp "$W/mgrid.f90" .
    echo '15 1' >mgrid.in
    printf '#!/bin/sh\n./mgrid <mgrid.in\n' >run.sh
    chmod +x run.sh
    gfortran -cpp -O1 -g mgrid.f90 -o mgrid
    cp mgrid tiled
    ;;
  docs/tutorial.md) small_product ;;
  docs/tuning.md)
    small_product
    gcc -O2 -g product.c -o product
    printf 'solver: product.c\n\tgcc -O2 -g product.c -o solver\n' >Makefile
    ;;
  docs/advice.md | docs/bounds.md | docs/engines.md) gcc -O2 -g "$W/transpose.c" -o transpose ;;
  docs/calls.md)
    # The C library calls its own memcpy by other names.
    echo 'void *memcpy(void *to, const void *from, unsigned long n) { for (volatile char *p = to; n--;) p[n] = ((const char *)from)[n]; return to; }' >own.c
    gcc -O2 -g -fno-builtin -I"$ROOT/include" "$ROOT/test-data/manual/program.c" own.c -o program
    ;;
  docs/comparing.md)
    export STEPS=100
    gfortran -cpp -O1 -g "$W/mgrid.f90" -o mgrid
    echo '15 1' | jcollect -quiet -dcache -engine simulate -o base.out ./mgrid
    cp base.out new.out
    ;;
  docs/events.md) sed -n '/^...toml$/,/^...$/{//!p}' "$ROOT/$1" >my.toml ;;
  docs/gpu.md)
    # This a.out stands for one that runs on a GPU. Without a toolkit, -cuda is left out.
    command -v nvcc >/dev/null || jcollect() { command jcollect "${@/#-cuda/-quiet}"; }
    nsys() { cat "$ROOT/test-data/gpu/nsys.log"; }
    ncu() { cat "$ROOT/test-data/gpu/ncu.log"; }
    mkdir src
    cp "$ROOT/test-data/gpu/jacobi.c" src
    cp "$ROOT/test-data/gpu/jacobi.minfo" build.log
    cat >a.out <<END
#!/bin/sh
[ -z "\$NVCOMPILER_ACC_TIME" ] || cat "$ROOT/test-data/gpu/timing-2015.log" >&2
exec ./program
END
    ;;
  docs/mpi.md | docs/troubleshooting.md)
    mpicc.mpich -O2 -g -I"$W" "$W/mpi_truth.c" -o a.out
    # Two ranks stand for any number, and for Slurm's.
    srun() { SLURM_JOB_ID=1 mpirun.mpich -n 2 "$@"; }
    mkdir bin
    printf '#!/bin/sh\nshift 2\nexec mpirun.mpich -n 2 "$@"\n' >bin/mpirun
    chmod +x bin/mpirun
    PATH=$PWD/bin:$PATH
    ;;
  docs/other-tools.md)
    perf record -q -N -e cpu-clock:u ./solver
    likwid-perfctr() { cat "$ROOT/test-data/likwid/markers.txt"; }
    likwid-perfctr >after.txt
    for side in old new; do STEPS=1 valgrind -q --tool=cachegrind --cachegrind-out-file=cachegrind.out.$side ./$side; done
    ;;
  docs/phases.md)
    export STEPS=20
    # Held open, so that writing to it does not wait for a program that has ended.
    mkfifo() { command mkfifo "$1" && exec 8<>"$1"; }
    sleep() { :; }
    ;;
  docs/source.md) export STEPS=20 ;;
  docs/visual.md)
    jcollect -quiet ./program
    cp jprof.out before.out
    cp jprof.out after.out
    ;;
esac

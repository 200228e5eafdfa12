# shellcheck shell=bash disable=SC2016,SC2154 # The expressions are awk's; scripts/bench sets $root.

bench_openmp() {
  local compiler threads
  for compiler in gcc clang; do
    "$compiler" -O2 -g -fopenmp "$root/test-data/workloads/omp_overhead.c" -o regions
    for threads in 1 2; do
      for _ in $(seq 7); do
        echo "$(./regions "$threads") $(jcollect -quiet -openmp ./regions "$threads")"
      done >rounds
      report "ns added to a region: $compiler, $threads thread(s)" "<= 300" rounds '$3 - $1'
    done
  done
}

bench_fine_openmp() {
  gcc -O2 -g -fopenmp "$root/test-data/workloads/omp_fine.c" -o fine
  local kind
  for kind in chunks locks critical tasks; do
    for _ in $(seq 5); do
      echo "$(OMP_NUM_THREADS=1 ./fine "$kind" 20000000)" \
        "$(OMP_NUM_THREADS=1 jcollect -quiet -openmp ./fine "$kind" 20000000)"
    done >rounds
    report "empty $kind: CPU time with -openmp / without" "" rounds '$4 / $2'
    report "  ns added to each" "<= 20" rounds '($4 - $2) * 50'
  done
}

bench_mgrid_openmp() {
  gfortran -cpp -O3 -g -fopenmp "$root/test-data/workloads/mgrid.f90" -o mgrid
  for _ in $(seq 5); do
    for option in -time -openmp; do
      echo 127 60 | jcollect -quiet "$option" ./mgrid >output
      echo "$(field wall_time) $(field user_time)"
    done | xargs
  done >rounds
  report "mgrid: jcollect -openmp / jcollect, its wall time" "<= 1.02" rounds '$3 / $1'
  report "  its CPU time" "" rounds '$4 / $2'
}

bench_mpi() {
  mpicc.mpich -O2 -g "$root/test-data/workloads/mpi_truth.c" -o calls
  for _ in $(seq 5); do
    echo "$(mpirun.mpich -n 2 ./calls x) $(jcollect -quiet -mpi mpirun.mpich -n 2 ./calls x)"
  done >rounds
  report "ns added to an MPI call, by the thread's CPU clock" "<= 150" rounds '$3 - $1'
}

# Copies of one recorded rank, each with 10,000 samples, 100 calling lines and 26 neighbours.
bench_ranks() {
  cat >Ranks.java <<'END'
import java.nio.file.*;
import java.util.*;
import jcollect.events.profile.*;
import jcollect.events.store.*;
public class Ranks {
  static SpanTotal total(SpanSite.Kind kind, String name, int location, int index, long nanos) {
    return SpanTotal.of(SpanSite.named(kind, name).at(location, index), 0).with(List.of(Amount.COUNT, Amount.SUM, Amount.BYTES), 100, nanos, 800);
  }
  public static void main(String[] a) throws Exception {
    Profile p = ProfileReader.read("one.out", batch -> {});
    int size = Integer.parseInt(a[0]);
    Random random = new Random(1);
    for (int rank = 0; rank < size; rank++)
      try (var out = Files.newOutputStream(Files.createDirectories(Path.of("ranks" + size)).resolve("rank-" + rank + ".jprof"))) {
        ProfileWriter w = new ProfileWriter(out, p.run(), p.measures(), p.metrics());
        w.add(new JobRank(rank, size, "job"));
        w.flush();
        w.add(p.processes().get(0));
        w.add(new Context(0, 0, rank + 1));
        p.modules().forEach(w::add);
        p.locations().forEach(w::add);
        p.stacks().forEach(w::add);
        p.sources().values().forEach(w::add);
        for (int i = 0; i < 10_000; i++) w.addSample(0, 0, random.nextInt(p.stacks().size()), 1000L * i, 1_000_000, 1);
        w.add(total(SpanSite.Kind.RANK, "", -1, rank, 10_000_000_000L).with(Amount.JOB_SIZE, size));
        for (int i = 0; i < 100; i++)
          w.add(total(SpanSite.Kind.CALL, "MPI_Allreduce", i % p.locations().size(), i, random.nextInt(1 << 24))
              .with(List.of(Amount.MIN, Amount.MAX, Amount.CALLS_WITH_BYTES), 9, 9999, 100));
        for (int i = 1; i <= 26; i++) w.add(total(SpanSite.Kind.PEER, "", -1, (rank + i) % size, 0));
        w.finish(p.ending().get());
      }
  }
}
END
  gfortran -cpp -O3 -g -fopenmp "$root/test-data/workloads/mgrid.f90" -o mgrid
  echo 127 10 | OMP_NUM_THREADS=1 jcollect -quiet -o one.out ./mgrid >output
  local size view
  for size in 128 1024; do java -cp "$root/cli/target/app/jcollect.jar" Ranks.java "$size"; done
  for view in "-by routine" mpi; do
    for _ in $(seq 3); do
      for size in 128 1024; do
        # shellcheck disable=SC2086
        /usr/bin/time -f '%U %S %M' -o cost jprof $view "ranks$size" >output
        cat cost
      done | xargs
    done >rounds
    report "jprof $view: CPU time for 1,024 ranks / 128" "<= 12" rounds '($4 + $5) / ($1 + $2)'
    report "  seconds for 1,024" "" rounds '$4 + $5'
    report "  peak memory for 1,024, MB" "<= 1024" rounds '$6 / 1024'
    report "  peak memory for 128, MB" "" rounds '$3 / 1024'
  done
  du -sk --apparent-size ranks1024 >rounds
  report "  KB on disk for each rank" "" rounds '$1 / 1024'
  rm -r ranks128 ranks1024
}

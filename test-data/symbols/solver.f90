! A program that has each kind of Fortran routine. Tests find lines by their marks.
! build: gfortran -O2 -g -fopenmp solver.f90 -o solver
module solver
contains
  subroutine init(a)
    real(8), intent(out) :: a(:)
    integer :: i
    !$omp parallel do
    do i = 1, size(a)
      a(i) = sqrt(real(i, 8)) ! SOLVER
    end do
  end subroutine
end module

module mesh
contains
  subroutine init(a)
    real(8), intent(inout) :: a(:)
    a = a / (1 + a) ! MESH
    call smooth(2)
  contains
    subroutine smooth(k)
      integer, intent(in) :: k
      a(k:) = exp(a(k:)) ! SMOOTH
    end subroutine
  end subroutine
end module

program heat
  use solver, only: start => init
  use mesh, only: refine => init
  real(8), allocatable :: a(:)
  integer :: i
  allocate(a(100 + command_argument_count()))
  call start(a)
  call refine(a)
  !$omp parallel do
  do i = 1, size(a)
    a(i) = log(a(i)) ! HEAT
  end do
  print *, sum(a)
end program

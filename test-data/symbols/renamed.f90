! As renamed.c, for Fortran.
module solver
  integer, volatile :: v
  interface
    module subroutine deferred()
    end subroutine
  end interface
contains
  subroutine relax()
    v = v * 7000001
  end subroutine
  subroutine exported() bind(C, name="Solver_Exported")
    v = v * 7000003
  end subroutine
end module

submodule (solver) details
contains
  module procedure deferred
    v = v * 7000005
    call helper
  end procedure
  subroutine helper()
    v = v * 7000007
  end subroutine
end submodule

subroutine Outer_One()
  use solver
  v = v * 7000009
  call inner
contains
  subroutine inner()
    v = v * 7000011
  end subroutine
end subroutine

subroutine setup()
  use solver
  v = 0
entry advance()
  v = v * 7000013
end subroutine

program Heat
  use solver
  call relax; call exported; call deferred; call outer_one; call setup; call advance
  v = v * 7000015
end program

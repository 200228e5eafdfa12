package jcollect.readers.binary.symbols;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SymbolNamesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          resid_ | resid | resid
          resid_._omp_fn.0 | resid | resid
          __solver_MOD_init.constprop.0.isra.0 | init | solver::init
          solver_mp_init_ | init | solver::init
          _QMsolverFinitPsmooth | smooth | solver::init::smooth
          _QPresid..omp_par | resid | resid
          smooth.0 | smooth | smooth
          MAIN__._omp_fn.2 | MAIN__ | MAIN__
          L_resid__70__par_loop0_2_0 | resid | resid
          resid_.DIR.OMP.PARALLEL.LOOP.2.split | resid | resid
          __nv_resid__F1L70_1 | resid | resid
          main.omp_outlined_debug__.3 | main | main
          f.part.0.cold | f | f
          f.lto_priv.0 | f | f
          _Z1fi.llvm.123 | f | f(int)
          _Z1fi.avx2 | f | f(int)
          _ZN2ns4GridIdE5sweepEi._omp_fn.0 | ns::Grid<double>::sweep | ns::Grid<double>::sweep(int)
          _Z3maxIiERKT_S2_S2_ | max<int> | max<int>(int const&, int const&)
          _Z1fIiEPFvcET_ | f<int> | f<int>(int)
          _Z1fIiEDTplfp_fp_ET_ | f<int> | f<int>(int)
          _Z1fIiEDnv | f<int> | f<int>()
          _ZNK1AclEi | A::operator() | A::operator()(int) const
          _ZltIiEbT_1A | operator< <int> | operator< <int>(int, A)
          _ZN1ArsEi | A::operator>> | A::operator>>(int)
          _ZNK1AcvmEv | A::operator unsigned long | A::operator unsigned long() const
          _ZNK1AcvPFviEEv | A::operator void (*)(int) | A::operator void (*)(int)() const
          _Znam | operator new[] | operator new[](unsigned long)
          _Z4nameB5cxx11v | name | name()
          _ZN12_GLOBAL__N_11fEv | (anonymous namespace)::f | (anonymous namespace)::f()
          _ZZ1fiENKUlvE_clEv | f::{lambda()#1}::operator() | f(int)::{lambda()#1}::operator()() const
          _ZThn8_N1A1fEv | A::f | A::f()
          _ZTcv0_n40_v0_n24_N1C2clEv | C::cl | C::cl()
          _ZGVdN4v__Z4simdd | simd | simd(double)
          _ZGVnN2vv_pow | pow | pow
          f.sse4.2.2 | f | f
          f._MsveMsve2 | f | f
          f.__uniq.1255935388.llvm.77 | f | f
          f.specialized.1 | f | f
          _Z4taski.resume | task | task(int)
          master.0.setup_.isra.0 | setup | setup
          outer_one__ | outer_one | outer_one
          _ZN1r4grid4Mesh5sweep17h68d724aab446fd33E.llvm.9 | r::grid::Mesh::sweep | r::grid::Mesh::sweep
          _RNvMNtCs6GmmlP4bgsG_1r4gridNtB2_4Mesh5sweep | r::grid::Mesh::sweep | r::grid::Mesh::sweep
          _ZN44_$LT$r..Mesh$u20$as$u20$core..fmt..Debug$GT$3fmt17h0123456789abcdefE | r::Mesh::fmt | <r::Mesh as core::fmt::Debug>::fmt
          _ZN1r1m25_$LT$impl$u20$r..Mesh$GT$3get17h0123456789abcdefE | r::Mesh::get | r::Mesh::get
          _RNvXsh_NtCsgEmfK2I1SDS_4core3fmteNtB5_5Debug3fmt | str::fmt | <str as core::fmt::Debug>::fmt
          _ZN1r4main28_$u7b$$u7b$closure$u7d$$u7d$17h0123456789abcdefE | r::main::{closure} | r::main::{closure}
          _RNCNvC1r4mains_0 | r::main::{closure#1} | r::main::{closure#1}
          _RINvC1r3sumRSdKj10_E | r::sum<&[f64], 16> | r::sum<&[f64], 16>
          _RNvC1ru8gdel_5qa | r::gödel | r::gödel
          """)
  void symbolsGiveSourceNames(String symbol, String name, String fullName) {
    assertEquals(new Routine(name, fullName, ""), new SymbolNames(() -> true).of(symbol));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"resid_", "gmp_mp_add_", "i", "_Zebra", "runtime.partial", ".omp_outlined..2"})
  void otherNamesStayAsTheyAre(String symbol) {
    assertEquals(Routine.plain(symbol), new SymbolNames(() -> false).of(symbol));
  }

  @Test
  void namesThatWouldExhaustTheDemanglerLoseTheirParameters() {
    StringBuilder doubling = new StringBuilder("_Z1f1PIiiE");
    for (int level = 0; level < 60; level++) {
      String last = "S" + Integer.toString(level, 36).toUpperCase(Locale.ROOT) + "_";
      doubling.append("S_I").append(last).append(last).append('E');
    }
    for (String symbol : new String[] {doubling.toString(), "_Z1f" + "P".repeat(60_000) + "i"}) {
      assertEquals(new Routine("f", symbol, ""), new SymbolNames(() -> false).of(symbol));
    }
  }

  @Test
  void rustNamesThatNestOrGrowWithoutEndStayMangled() {
    String growing = "_RIC1fT" + "h".repeat(1000) + "E" + "B3_".repeat(1000) + "E";
    for (String symbol :
        new String[] {"_RNvB_1f", "_RIC1f" + "R".repeat(60_000) + "hE", "_RC99a", growing}) {
      assertEquals(Routine.plain(symbol), new SymbolNames(() -> false).of(symbol));
    }
  }
}

package jcollect.events.catalog;

/**
 * A processor as {@code /proc/cpuinfo} identifies it.
 *
 * @param vendor {@code GenuineIntel}, say; on Arm the implementer, as {@code 0x41}
 * @param family the x86 family; on Arm the revision, as 0x12 for r1p2
 * @param model the x86 model, or Arm's part number
 */
public record CpuId(String vendor, int family, int model) {
  public static final String INTEL = "GenuineIntel";

  public boolean isArm() {
    return vendor.startsWith("0x");
  }

  public boolean isAmd() {
    return vendor.equals("AuthenticAMD") || vendor.equals("HygonGenuine");
  }
}

package jcollect.readers.binary.dwarf;

/** The tags and attributes that we read (DWARF 5, section 7.5). */
public final class Dw {
  public static final int DW_TAG_array_type = 0x01;
  public static final int DW_TAG_class_type = 0x02;
  public static final int DW_TAG_formal_parameter = 0x05;
  public static final int DW_TAG_lexical_block = 0x0b;
  public static final int DW_TAG_pointer_type = 0x0f;
  public static final int DW_TAG_reference_type = 0x10;
  public static final int DW_TAG_compile_unit = 0x11;
  public static final int DW_TAG_structure_type = 0x13;
  public static final int DW_TAG_subroutine_type = 0x15;
  public static final int DW_TAG_union_type = 0x17;
  public static final int DW_TAG_unspecified_parameters = 0x18;
  public static final int DW_TAG_inlined_subroutine = 0x1d;
  public static final int DW_TAG_module = 0x1e;
  public static final int DW_TAG_ptr_to_member_type = 0x1f;
  public static final int DW_TAG_base_type = 0x24;
  public static final int DW_TAG_const_type = 0x26;
  public static final int DW_TAG_subprogram = 0x2e;
  public static final int DW_TAG_variable = 0x34;
  public static final int DW_TAG_volatile_type = 0x35;
  public static final int DW_TAG_restrict_type = 0x37;
  public static final int DW_TAG_namespace = 0x39;
  public static final int DW_TAG_rvalue_reference_type = 0x42;
  public static final int DW_TAG_skeleton_unit = 0x4a;
  public static final int DW_TAG_GNU_formal_parameter_pack = 0x4108;

  public static final int DW_AT_name = 0x03;
  public static final int DW_AT_stmt_list = 0x10;
  public static final int DW_AT_low_pc = 0x11;
  public static final int DW_AT_high_pc = 0x12;
  public static final int DW_AT_language = 0x13;
  public static final int DW_AT_comp_dir = 0x1b;
  public static final int DW_AT_containing_type = 0x1d;
  public static final int DW_AT_inline = 0x20;
  public static final int DW_AT_producer = 0x25;
  public static final int DW_AT_abstract_origin = 0x31;
  public static final int DW_AT_artificial = 0x34;
  public static final int DW_AT_decl_column = 0x39;
  public static final int DW_AT_decl_file = 0x3a;
  public static final int DW_AT_decl_line = 0x3b;
  public static final int DW_AT_declaration = 0x3c;
  public static final int DW_AT_external = 0x3f;
  public static final int DW_AT_specification = 0x47;
  public static final int DW_AT_type = 0x49;
  public static final int DW_AT_ranges = 0x55;
  public static final int DW_AT_call_column = 0x57;
  public static final int DW_AT_call_file = 0x58;
  public static final int DW_AT_call_line = 0x59;
  public static final int DW_AT_linkage_name = 0x6e;
  public static final int DW_AT_str_offsets_base = 0x72;
  public static final int DW_AT_addr_base = 0x73;
  public static final int DW_AT_rnglists_base = 0x74;
  public static final int DW_AT_dwo_name = 0x76;
  public static final int DW_AT_MIPS_linkage_name = 0x2007;
  public static final int DW_AT_GNU_dwo_name = 0x2130;
  public static final int DW_AT_GNU_dwo_id = 0x2131;
  public static final int DW_AT_GNU_ranges_base = 0x2132;
  public static final int DW_AT_GNU_addr_base = 0x2133;

  static final int DW_AT_call_all_calls = 0x7a;
  static final int DW_AT_GNU_all_call_sites = 0x2117;

  private Dw() {}
}

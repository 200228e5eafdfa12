package jcollect.cli;

import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.F_SAME;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.IADD;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.ICONST_1;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFNE;
import static org.objectweb.asm.Opcodes.IMUL;
import static org.objectweb.asm.Opcodes.INSTANCEOF;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.IRETURN;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * A step of the build, which writes out the {@code equals} and {@code hashCode} of the jar's
 * records. Those that javac gives are put together at run time, which costs about 20 ms a record,
 * and they stay slow under the quick compiler. The results are the same.
 */
public final class PlainRecords {
  private static final String OBJECT = "Ljava/lang/Object;";
  private static final Map<String, String> BOXES =
      Map.of(
          "Z",
          "Boolean",
          "B",
          "Byte",
          "C",
          "Character",
          "S",
          "Short",
          "I",
          "Integer",
          "J",
          "Long",
          "F",
          "Float",
          "D",
          "Double");

  private PlainRecords() {}

  /** Takes the jar. */
  public static void main(String[] arguments) throws IOException {
    try (FileSystem jar = FileSystems.newFileSystem(Path.of(arguments[0]));
        Stream<Path> files = Files.walk(jar.getPath("jcollect"))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".class")).toList()) {
        byte[] given = Files.readAllBytes(file);
        if (new ClassReader(given).getSuperName().equals("java/lang/Record")) {
          FileTime time = Files.getLastModifiedTime(file);
          Files.write(file, rewrite(given));
          Files.setLastModifiedTime(file, time);
        }
      }
    }
  }

  static byte[] rewrite(byte[] record) {
    ClassNode type = new ClassNode(ASM9);
    new ClassReader(record).accept(type, 0);
    for (MethodNode method : type.methods) {
      for (AbstractInsnNode step : method.instructions.toArray()) {
        if (step instanceof InvokeDynamicInsnNode call
            && call.bsm.getOwner().equals("java/lang/runtime/ObjectMethods")
            && !call.name.equals("toString")) {
          List<Handle> fields =
              Arrays.stream(call.bsmArgs).skip(2).map(Handle.class::cast).toList();
          method.instructions.clear();
          method.localVariables = List.of();
          if (call.name.equals("equals")) {
            writeEquals(method, type.name, fields);
          } else {
            writeHashCode(method, fields);
          }
        }
      }
    }
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    type.accept(writer);
    return writer.toByteArray();
  }

  private static void writeEquals(MethodVisitor code, String record, List<Handle> fields) {
    Label differs = new Label();
    code.visitVarInsn(ALOAD, 1);
    code.visitTypeInsn(INSTANCEOF, record);
    code.visitJumpInsn(IFEQ, differs);
    for (Handle field : fields) {
      load(code, 0, field);
      load(code, 1, field);
      boolean isPrimitive = BOXES.containsKey(field.getDesc());
      call(code, field, isPrimitive ? "compare" : "equals", 2, isPrimitive ? "I" : "Z");
      code.visitJumpInsn(isPrimitive ? IFNE : IFEQ, differs);
    }
    code.visitInsn(ICONST_1);
    code.visitInsn(IRETURN);
    code.visitLabel(differs);
    code.visitFrame(F_SAME, 0, null, 0, null);
    code.visitInsn(ICONST_0);
    code.visitInsn(IRETURN);
  }

  private static void writeHashCode(MethodVisitor code, List<Handle> fields) {
    code.visitInsn(ICONST_0);
    for (Handle field : fields) {
      code.visitLdcInsn(31);
      code.visitInsn(IMUL);
      load(code, 0, field);
      call(code, field, "hashCode", 1, "I");
      code.visitInsn(IADD);
    }
    code.visitInsn(IRETURN);
  }

  private static void load(MethodVisitor code, int variable, Handle field) {
    code.visitVarInsn(ALOAD, variable);
    code.visitTypeInsn(CHECKCAST, field.getOwner());
    code.visitFieldInsn(GETFIELD, field.getOwner(), field.getName(), field.getDesc());
  }

  /** Calls a static method of the field's box, or of {@code Objects}. */
  private static void call(
      MethodVisitor code, Handle field, String name, int operands, String result) {
    String box = BOXES.get(field.getDesc());
    code.visitMethodInsn(
        INVOKESTATIC,
        box == null ? "java/util/Objects" : "java/lang/" + box,
        name,
        "(" + (box == null ? OBJECT : field.getDesc()).repeat(operands) + ")" + result,
        false);
  }
}

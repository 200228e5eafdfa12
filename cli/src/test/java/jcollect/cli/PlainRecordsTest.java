package jcollect.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

class PlainRecordsTest {
  record All(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text) {}

  private static final Object[] FIRST = {
    true, (byte) -1, 'a', (short) -2, 3, 1L << 40, 0f, Double.NaN, "x"
  };
  private static final Object[] SECOND = {false, (byte) 1, 'b', (short) 2, 4, 0L, -0f, 1.0, null};

  private static final class Loader extends ClassLoader {
    Class<?> define(byte[] bytes) {
      return defineClass(null, bytes, 0, bytes.length);
    }
  }

  @Test
  void theMethodsAgreeWithJavasOwnAndNeedNoLinking() throws Exception {
    byte[] plain;
    try (InputStream in = All.class.getResourceAsStream("PlainRecordsTest$All.class")) {
      plain = PlainRecords.rewrite(in.readAllBytes());
    }
    ClassNode type = new ClassNode();
    new ClassReader(plain).accept(type, 0);
    for (MethodNode method : type.methods) {
      method.instructions.forEach(
          step ->
              assertFalse(
                  step instanceof InvokeDynamicInsnNode && !method.name.equals("toString")));
    }

    Class<?> rewritten = new Loader().define(plain);
    List<Object> ours = variants(rewritten);
    List<Object> again = variants(rewritten);
    List<Object> javas = variants(All.class);
    for (int i = 0; i < ours.size(); i++) {
      assertEquals(javas.get(i).hashCode(), ours.get(i).hashCode());
      assertNotEquals(ours.get(i), javas.get(i));
      for (int other = 0; other < ours.size(); other++) {
        assertEquals(i == other, ours.get(i).equals(again.get(other)));
      }
    }
  }

  /** Each differs from the last in one field. */
  private static List<Object> variants(Class<?> type) throws ReflectiveOperationException {
    Constructor<?> constructor = type.getDeclaredConstructors()[0];
    constructor.setAccessible(true);
    List<Object> all = new ArrayList<>();
    for (int i = 0; i < FIRST.length; i++) {
      Object[] fields = FIRST.clone();
      fields[i] = SECOND[i];
      all.add(constructor.newInstance(fields));
    }
    all.add(constructor.newInstance(FIRST));
    return all;
  }
}

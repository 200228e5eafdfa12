package jcollect.events.store;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import jcollect.events.profile.Gist;
import jcollect.events.profile.MachineCode;
import jcollect.events.profile.Remark;

/**
 * The fields of the rows that tell how the code was built. Each writer stands beside its reader.
 */
final class BuildRows {
  private BuildRows() {}

  /** The row either adds a remark, or takes an earlier row back. */
  static Encoder of(Remark remark, boolean withdraws, ToIntFunction<String> strings) {
    Encoder out = new Encoder();
    out.number(strings.applyAsInt(remark.file()));
    out.number(remark.line());
    out.number(remark.column());
    for (String text :
        List.of(
            remark.routine(),
            remark.compiler(),
            remark.kind().name(),
            remark.topic().name(),
            remark.subject().name(),
            remark.gist().text(),
            remark.text(),
            remark.symbol())) {
      out.number(strings.applyAsInt(text));
    }
    out.flag(withdraws);
    out.number(strings.applyAsInt(remark.gist().outcome().name()));
    out.number(strings.applyAsInt(remark.gist().callee()));
    out.number(strings.applyAsInt(remark.gist().detail()));
    return out;
  }

  static void acceptRemark(Decoder in, List<String> strings, Set<Remark> remarks) {
    String file = Rows.string(in, strings);
    int line = in.smallAmount();
    int column = in.smallAmount();
    String routine = Rows.string(in, strings);
    String compiler = Rows.string(in, strings);
    Remark.Kind kind = Remark.Kind.valueOf(Rows.string(in, strings));
    Remark.Topic topic = Remark.Topic.valueOf(Rows.string(in, strings));
    Remark.Subject subject = Remark.Subject.valueOf(Rows.string(in, strings));
    String words = Rows.string(in, strings);
    String text = Rows.string(in, strings);
    String symbol = in.hasMore() ? Rows.string(in, strings) : "";
    boolean withdraws = in.hasMore() && in.flag();
    Gist gist =
        in.hasMore()
            ? new Gist(
                Gist.Outcome.valueOf(Rows.string(in, strings)),
                Rows.string(in, strings),
                Rows.string(in, strings))
            : UntypedGists.parse(words);
    Remark remark =
        new Remark(file, line, column, routine, compiler, kind, topic, subject, gist, text, symbol);
    if (withdraws) {
      remarks.remove(remark);
    } else {
      remarks.add(remark);
    }
  }

  /** A compilation, or a source's checksum. */
  static Encoder ofFile(String file, String fact) {
    Encoder out = new Encoder();
    out.text(file);
    out.text(fact);
    return out;
  }

  static Encoder of(MachineCode code, ToIntFunction<String> strings) {
    Encoder out = new Encoder();
    out.number(code.module());
    out.number(code.fileOffset());
    out.number(code.address());
    out.text(code.architecture());
    out.bytes(code.bytes());
    out.number(code.lines().size());
    int offset = 0;
    for (MachineCode.Line line : code.lines()) {
      out.number(line.offset() - (long) offset);
      out.number(strings.applyAsInt(line.file()));
      out.number(line.line());
      offset = line.offset();
    }
    return out;
  }

  static MachineCode code(Decoder in, int modules, List<String> strings) {
    int module = in.index(modules);
    long fileOffset = in.amount();
    long address = in.number();
    String architecture = in.text();
    ByteBuffer bytes = in.bytes();
    List<MachineCode.Line> lines = new ArrayList<>();
    int offset = 0;
    for (int left = in.length(); left > 0; left--) {
      offset += in.index(bytes.remaining() - offset);
      lines.add(new MachineCode.Line(offset, Rows.string(in, strings), in.smallAmount()));
    }
    return new MachineCode(module, fileOffset, address, architecture, bytes, List.copyOf(lines));
  }
}

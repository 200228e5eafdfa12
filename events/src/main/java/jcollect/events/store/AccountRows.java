package jcollect.events.store;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jcollect.events.profile.Account;
import jcollect.events.profile.Context;
import jcollect.events.profile.ProcessImage;

/** The rows of accounts, and what a reader has gathered of them. */
final class AccountRows {
  private static final int MAX_AMOUNTS = 32;
  private static final int MAX_RANKS = 100_000_000;

  private final Map<Long, Account> bySerial = new LinkedHashMap<>();

  static Encoder of(long serial, Account account) {
    Encoder out = new Encoder();
    out.number(serial);
    out.text(account.kind().name());
    out.number(account.context() + 1L);
    out.number(account.site() + 1L);
    out.number(account.location() + 1L);
    out.text(account.name());
    out.number(account.index());
    out.number(account.count());
    out.number(account.amounts().size());
    account.amounts().forEach(out::number);
    return out;
  }

  /** Takes how many of each there are so far. A kind that a later version recorded is skipped. */
  void accept(Decoder in, int contexts, int sites, int locations) {
    long serial = in.amount();
    String word = in.text();
    int context = in.index(contexts + 1) - 1;
    int site = in.index(sites + 1) - 1;
    int location = in.index(locations + 1) - 1;
    String name = in.text().intern();
    int index = in.index(Integer.MAX_VALUE);
    long count = in.amount();
    Long[] amounts = new Long[in.index(MAX_AMOUNTS + 1)];
    Arrays.setAll(amounts, unused -> in.amount());
    for (Account.Kind kind : Account.Kind.values()) {
      if (!kind.name().equals(word)) {
        continue;
      }
      boolean ofRegion = kind == Account.Kind.TEAM || kind == Account.Kind.MEMBER;
      if ((context < 0 && kind != Account.Kind.LAUNCH)
          || (ofRegion && (site < 0 || location < 0))) {
        throw new Damage("an account lacks its thread or its region");
      }
      boolean tooMany = index >= MAX_RANKS || count > MAX_RANKS;
      if (kind == Account.Kind.LAUNCH && tooMany) {
        throw new Damage("its job is over the limit of " + MAX_RANKS + " ranks");
      } else if (kind == Account.Kind.RANK && tooMany) {
        continue; // These came from the program's memory, which it may have overwritten.
      }
      bySerial.put(
          serial, new Account(kind, context, site, location, name, index, count, List.of(amounts)));
    }
  }

  List<Account> accounts() {
    return List.copyOf(bySerial.values());
  }

  /** Gives each process the rank that its launcher, or else its MPI library, gave it. */
  List<ProcessImage> ranked(List<ProcessImage> processes, List<Context> contexts) {
    List<ProcessImage> ranked = new ArrayList<>(processes);
    for (Account account : bySerial.values()) {
      if (account.kind() == Account.Kind.LAUNCH) {
        ranked.replaceAll(process -> process.ofRank(account.index()));
        break;
      } else if (account.kind() == Account.Kind.RANK && account.count() > 0) {
        int process = contexts.get(account.context()).process();
        ranked.set(process, ranked.get(process).ofRank(account.index()));
      }
    }
    return List.copyOf(ranked);
  }
}

package jcollect.events.profile;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Commas part the words of a command. All the secrets are made up. */
class SecretsTest {
  private static List<String> words(String command) {
    return List.of(command.split(","));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
          a,--password=two words,-n,3        # a,--password=***,-n,3
          a,-db-Password,x,3                 # a,-db-Password,***,3
          a,--api_key,x,--auth,y             # a,--api_key,***,--auth,***
          env,AWS_SECRET_ACCESS_KEY=x,a      # env,AWS_SECRET_ACCESS_KEY=***,a
          env,PGPASSWORD=x,DB_PASS=y,a       # env,PGPASSWORD=***,DB_PASS=***,a
          sh,-c,TOKEN='x y' a --secret z; b  # sh,-c,TOKEN=*** a --secret ***; b
          a,db://me:x@host.invalid/d         # a,db://me:***@host.invalid/d
          a,/p?n=3&key=x&sig=y&m=4           # a,/p?n=3&key=***&sig=***&m=4
          a,-H,Authorization: Bearer x       # a,-H,Authorization: Bearer ***
          a,-pSECRET,-phunter2,-pa!b?cd,3    # a,-p***,-p***,-p***,3
          /bin/mysql,-u,me,-pword,db         # /bin/mysql,-u,me,-p***,db
          sshpass,-p,word,ssh                # sshpass,-p,***,ssh
          sh,-c,mysqldump -pword db; a -pq   # sh,-c,mysqldump -p*** db; a -pq
          a,-ume:x                           # a,-ume:***
          a,-u,me:x                          # a,-u,me:***
          a,{"token": "x"}                   # a,{"token": ***}
          a,ghp_MOCK0123456789abcdef         # a,ghp_***
          """)
  void secretsAreMaskedAndStaySo(String command, String masked) {
    assertEquals(words(masked), Secrets.masked(words(command)));
    assertEquals(words(masked), Secrets.masked(words(masked)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a,--max-tokens,512,--passes=3,--pass,2,--key,7,--author=me,--bypass=1",
        "a,--password-file,p.txt,--no-auth,--size,3",
        "a,db://host.invalid:5432/d,-u,1000:1000,sk-learn-benchmark-suite",
        "a,-p4,-p,8,-p1000000,-p1e-10,-pthread,-pc_type,-printLevel,-p0.125,-pin=run12.txt,-p/tmp/run12",
        "env,PWD=/tmp,./passwd,100"
      })
  void aProgramsParametersAreLeftAlone(String command) {
    assertEquals(words(command), Secrets.masked(words(command)));
  }
}

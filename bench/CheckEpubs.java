// Runs epubcheck on many files in one JVM, since loading its schemas takes far longer than checking a book.
import com.adobe.epubcheck.tool.EpubChecker;

public class CheckEpubs {
  public static void main(String[] files) {
    for (String file : files) {
      int status = new EpubChecker().run(new String[] {"--quiet", "--failonwarnings", file});
      System.out.println((status == 0 ? "passed " : "failed ") + file);
    }
  }
}

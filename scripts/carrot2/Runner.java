import java.io.IOException;
import java.io.PrintStream;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.ja.JapaneseAnalyzer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;
import org.carrot2.clustering.Cluster;
import org.carrot2.clustering.ClusteringAlgorithm;
import org.carrot2.clustering.Document;
import org.carrot2.clustering.lingo.LingoClusteringAlgorithm;
import org.carrot2.clustering.stc.STCClusteringAlgorithm;
import org.carrot2.language.LabelFilter;
import org.carrot2.language.LanguageComponents;
import org.carrot2.language.Stemmer;
import org.carrot2.language.StopwordFilter;
import org.carrot2.language.Tokenizer;
import org.carrot2.text.preprocessing.LabelFormatter;
import org.carrot2.text.preprocessing.LabelFormatterImpl;
import org.carrot2.util.MutableCharArray;

/**
 * Clusters searches with Carrot2's defaults. `run` calls it with Lingo|STC, ja|en and the seconds of warm-up.
 *
 * <p>Each line in is one search: its query, then each hit's title and body, separated by tabs. Each line out
 * has the milliseconds, then each cluster's score, label and hits' places, separated by tabs.
 */
public class Runner {
  record Hit(int place, String title, String body) implements Document {
    public void visitFields(BiConsumer<String, String> field) {
      field.accept("title", title);
      field.accept("body", body);
    }
  }

  record Search(String query, List<Hit> hits) {
    static Search of(String line) {
      String[] cells = line.split("\t", -1);
      List<Hit> hits = new ArrayList<>();
      for (int cell = 1; cell < cells.length; cell += 2) {
        hits.add(new Hit(hits.size(), cells[cell], cells[cell + 1]));
      }
      return new Search(cells[0], hits);
    }
  }

  /**
   * Lucene's analyzer undoes inflections and drops particles and marks. Where it dropped any, this reports the
   * end of a sentence, or else labels would join words that do not stand together.
   */
  static class Kuromoji implements Tokenizer {
    static final Analyzer ANALYZER = new JapaneseAnalyzer();
    TokenStream tokens;
    CharTermAttribute term;
    OffsetAttribute offsets;
    int lastEnd;
    boolean atGap;

    public void reset(Reader text) throws IOException {
      tokens = ANALYZER.tokenStream("", text);
      term = tokens.addAttribute(CharTermAttribute.class);
      offsets = tokens.addAttribute(OffsetAttribute.class);
      tokens.reset();
      lastEnd = 0;
    }

    public short nextToken() throws IOException {
      if (atGap) { // the word after the gap has been read already
        atGap = false;
        return TT_TERM;
      }
      if (!tokens.incrementToken()) {
        tokens.end();
        tokens.close();
        return TT_EOF;
      }
      atGap = offsets.startOffset() > lastEnd;
      lastEnd = offsets.endOffset();
      return (short) (atGap ? TT_PUNCTUATION | TF_SEPARATOR_SENTENCE : TT_TERM);
    }

    public void setTermBuffer(MutableCharArray buffer) {
      buffer.reset(atGap ? "." : term);
    }
  }

  /** Carrot2 4.5.1 has no Japanese module on Maven Central, so this puts one together. */
  static LanguageComponents japanese() {
    Map<Class<?>, Supplier<?>> parts = new HashMap<>();
    parts.put(Tokenizer.class, Kuromoji::new);
    parts.put(Stemmer.class, () -> (Stemmer) word -> null);
    parts.put(StopwordFilter.class, () -> (StopwordFilter) word -> true); // true keeps the word
    parts.put(LabelFilter.class, () -> (LabelFilter) label -> true);
    parts.put(LabelFormatter.class, () -> new LabelFormatterImpl(""));
    return new LanguageComponents("Japanese", parts);
  }

  static List<Cluster<Hit>> cluster(String name, Search search, LanguageComponents language) {
    ClusteringAlgorithm algorithm;
    if (name.equals("Lingo")) {
      var lingo = new LingoClusteringAlgorithm();
      lingo.queryHint.set(search.query());
      algorithm = lingo;
    } else {
      var stc = new STCClusteringAlgorithm();
      stc.queryHint.set(search.query());
      algorithm = stc;
    }
    return algorithm.cluster(search.hits().stream(), language);
  }

  public static void main(String[] arguments) throws IOException {
    String name = arguments[0];
    LanguageComponents language =
        arguments[1].equals("ja") ? japanese() : LanguageComponents.loader().load().language("English");
    List<Search> searches =
        new String(System.in.readAllBytes(), StandardCharsets.UTF_8).lines().map(Search::of).toList();

    long warm = System.nanoTime() + (long) (Double.parseDouble(arguments[2]) * 1e9);
    for (int turn = 0; System.nanoTime() < warm; turn++) {
      cluster(name, searches.get(turn % searches.size()), language);
    }
    var out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    for (Search search : searches) {
      long started = System.nanoTime();
      List<Cluster<Hit>> clusters = cluster(name, search, language);
      var line = new StringBuilder().append((System.nanoTime() - started) / 1e6);
      for (Cluster<Hit> found : clusters) {
        String places =
            found.getDocuments().stream().map(hit -> "" + hit.place()).collect(Collectors.joining(" "));
        line.append("\t" + found.getScore() + "\t" + found.getLabels().get(0) + "\t" + places);
      }
      out.println(line);
    }
  }
}

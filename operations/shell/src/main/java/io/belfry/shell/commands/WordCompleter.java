package io.belfry.shell.commands;

import io.belfry.model.internal.Text;
import java.util.List;
import java.util.stream.Stream;
import org.apache.karaf.shell.api.console.CommandLine;
import org.apache.karaf.shell.api.console.Completer;
import org.apache.karaf.shell.api.console.Session;
import org.apache.karaf.shell.support.completers.StringsCompleter;

/** Completes from words that are looked up at each press of Tab. */
abstract class WordCompleter implements Completer {
    abstract Stream<String> words();

    @Override
    public final int complete(Session session, CommandLine line, List<String> candidates) {
        List<String> printable =
                words().filter(word -> Text.inert(word).equals(word)).toList();
        return new StringsCompleter(printable).complete(session, line, candidates);
    }
}

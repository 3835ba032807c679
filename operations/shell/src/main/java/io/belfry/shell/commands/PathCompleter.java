package io.belfry.shell.commands;

import io.belfry.api.data.DataException;
import io.belfry.api.data.DataPath;
import io.belfry.api.data.LogicalDatastoreType;
import io.belfry.model.internal.Text;
import io.belfry.shell.data.ConsoleData;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.karaf.shell.api.action.lifecycle.Reference;
import org.apache.karaf.shell.api.action.lifecycle.Service;
import org.apache.karaf.shell.api.console.CommandLine;
import org.apache.karaf.shell.api.console.Completer;
import org.apache.karaf.shell.api.console.Session;
import org.apache.karaf.shell.support.completers.StringsCompleter;

/** Completes a path from this member's trees, a step at a time. */
@Service
public final class PathCompleter implements Completer {
    private static final int MAX_CANDIDATES = 500;

    @Reference
    ConsoleData data;

    @Override
    public int complete(Session session, CommandLine line, List<String> candidates) {
        String typed = Objects.requireNonNullElse(line.getCursorArgument(), "");
        try {
            DataPath parent =
                    DataPath.parse(typed.lastIndexOf('/') > 0 ? typed.substring(0, typed.lastIndexOf('/')) : "/");
            LogicalDatastoreType store =
                    LogicalDatastoreType.parse(line.getArguments()[line.getCursorArgumentIndex() - 1]);
            if (data.broker().localSnapshot().read(store, parent).orElse(null) instanceof Map<?, ?> children) {
                List<String> paths = children.keySet().stream()
                        .map(name -> parent.child(String.valueOf(name)).toString())
                        .filter(path ->
                                path.startsWith(typed) && Text.inert(path).equals(path))
                        .limit(MAX_CANDIDATES)
                        .toList();
                return new StringsCompleter(paths).complete(session, line, candidates);
            }
            return -1;
        } catch (IllegalArgumentException | IllegalStateException | DataException nothingToOffer) {
            return -1;
        }
    }
}

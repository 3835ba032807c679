package io.belfry.shell.commands;

import io.belfry.model.internal.Text;
import io.belfry.shell.output.TextTable;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.karaf.shell.api.action.Option;

/** A command that prints a table, or the same as JSON. */
abstract class ReportCommand extends BelfryCommand {
    @Option(name = "--json", description = "Print JSON, on one line")
    boolean json;

    @Option(name = "--no-format", description = "Print only the rows, with tabs between the cells")
    boolean noFormat;

    final <R> TextTable<R> table(List<R> rows) {
        return new TextTable<>(rows, !noFormat);
    }

    /** Prints the table or, with {@code --json}, an array with an item for each of its rows. */
    final <R> void print(TextTable<R> table, Function<R, Object> toJson) {
        printWhole(table, () -> table.rows().stream().map(toJson).toList());
    }

    /** The same, for JSON that does not follow the rows. */
    final void printWhole(TextTable<?> table, Supplier<Object> asJson) {
        if (json) {
            System.out.println(Text.json(asJson.get()));
        } else {
            table.print(System.out);
        }
    }

    /** Prints a sentence for the operator, but never among the rows that a script reads, nor with JSON. */
    final void remark(String sentence) {
        if (!json) {
            (noFormat ? System.err : System.out).println(Text.inert(sentence));
        }
    }
}

package io.belfry.shell.commands;

import io.belfry.model.internal.Text;
import io.belfry.shell.output.TextTable;
import org.apache.karaf.shell.api.action.Option;

/** A command that prints a table, or the same as JSON. */
abstract class ReportCommand extends BelfryCommand {
    @Option(name = "--json", description = "Print JSON, on one line")
    boolean json;

    @Option(name = "--no-format", description = "Print only the rows, with tabs between the cells")
    boolean noFormat;

    final TextTable table() {
        return new TextTable(!noFormat);
    }

    /** Prints a sentence for the operator, but never among the rows that a script reads. */
    final void remark(String sentence) {
        (noFormat ? System.err : System.out).println(Text.inert(sentence));
    }
}

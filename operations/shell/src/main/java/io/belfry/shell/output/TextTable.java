package io.belfry.shell.output;

import io.belfry.model.internal.Text;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.karaf.shell.support.table.ShellTable;

/**
 * A table whose text is escaped for terminals. Unformatted, it is for scripts: no heading or padding, plain digits, tabs between cells.
 * A cell may be a number, an optional or a collection, and is a dash if that is empty.
 *
 * @param <R> what a row shows
 */
public final class TextTable<R> {
    private final ShellTable table = new ShellTable();
    private final List<Function<R, Object>> columns = new ArrayList<>();
    private final List<R> rows;
    private final boolean formatted;

    /** Starts without columns. */
    public TextTable(List<R> rows, boolean formatted) {
        this.rows = rows;
        this.formatted = formatted;
    }

    /** What the rows show. */
    public List<R> rows() {
        return rows;
    }

    /** Adds a column that is aligned left. */
    public TextTable<R> text(String heading, Function<R, Object> cell) {
        table.column(Text.inert(heading));
        columns.add(cell);
        return this;
    }

    /** Adds a column that is aligned right. */
    public TextTable<R> figure(String heading, Function<R, Object> cell) {
        table.column(Text.inert(heading)).alignRight();
        columns.add(cell);
        return this;
    }

    /** Prints the table, once. */
    public void print(PrintStream out) {
        if (formatted) {
            rows.forEach(row -> table.addRow().addContent(new ArrayList<Object>(cells(row))));
            table.print(out);
        } else {
            rows.forEach(row -> out.println(String.join("\t", cells(row))));
        }
    }

    private List<String> cells(R row) {
        return columns.stream().map(column -> show(column.apply(row))).toList();
    }

    private String show(Object cell) {
        if (cell instanceof Optional<?> optional) {
            return optional.map(this::show).orElse("-");
        }
        if (cell instanceof Collection<?> words) {
            return words.isEmpty() ? "-" : words.stream().map(this::show).collect(Collectors.joining(" "));
        }
        return formatted && cell instanceof Number number
                ? Text.number(number.longValue())
                : Text.inert(cell.toString());
    }
}

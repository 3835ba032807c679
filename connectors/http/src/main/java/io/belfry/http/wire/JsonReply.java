package io.belfry.http.wire;

import io.belfry.web.internal.Spool;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A result in SQS's JSON protocol. */
final class JsonReply extends Reply {
    private boolean first = true;

    JsonReply(Spool out) {
        super(out);
    }

    void document(ActionResult content) {
        nest("{", () -> content.writeTo(this), "}");
    }

    @Override
    public void text(String name, String value) {
        name(name);
        string(value);
    }

    @Override
    public void flag(String name, boolean value) {
        name(name);
        markup(Boolean.toString(value));
    }

    @Override
    public void group(String name, ActionResult content) {
        name(name);
        document(content);
    }

    @Override
    public void texts(String name, String item, List<String> values) {
        array(name, values, this::string);
    }

    @Override
    public <T> void list(String name, String item, List<T> values, Function<T, ActionResult> content) {
        array(name, values, value -> document(content.apply(value)));
    }

    @Override
    public void textMap(String name, String item, String keyField, Map<String, String> values) {
        group(name, reply -> values.forEach(this::text));
    }

    @Override
    public <T> void map(String name, String item, Map<String, T> values, Function<T, ActionResult> content) {
        group(name, reply -> values.forEach((key, value) -> group(key, content.apply(value))));
    }

    @Override
    @Nullable
    String escape(char ascii) {
        return switch (ascii) {
            case '"' -> "\\\"";
            case '\\' -> "\\\\";
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> ascii < ' ' ? "\\u" + HexFormat.of().toHexDigits(ascii) : null;
        };
    }

    private <T> void array(String name, List<T> values, Consumer<T> item) {
        name(name);
        Runnable items = () -> values.forEach(value -> {
            separate();
            item.accept(value);
        });
        nest("[", items, "]");
    }

    private void nest(String open, Runnable inside, String close) {
        markup(open);
        first = true;
        inside.run();
        first = false;
        markup(close);
    }

    private void name(String name) {
        separate();
        string(name);
        markup(":");
    }

    private void separate() {
        if (!first) {
            markup(",");
        }
        first = false;
    }

    private void string(String text) {
        markup("\"");
        content(text);
        markup("\"");
    }
}

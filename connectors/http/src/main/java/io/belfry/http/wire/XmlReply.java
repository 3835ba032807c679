package io.belfry.http.wire;

import io.belfry.web.internal.Spool;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A result in the Query protocol, or in S3's. */
final class XmlReply extends Reply {
    XmlReply(Spool out) {
        super(out);
    }

    void document(String root, String namespace, ActionResult content) {
        markup("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
        tag("<", namespace.isEmpty() ? root : root + " xmlns=\"" + namespace + "\"");
        content.writeTo(this);
        tag("</", root);
    }

    @Override
    public void text(String name, String value) {
        tag("<", name);
        content(value);
        tag("</", name);
    }

    @Override
    public void flag(String name, boolean value) {
        text(name, Boolean.toString(value));
    }

    @Override
    public void group(String name, ActionResult content) {
        tag("<", name);
        content.writeTo(this);
        tag("</", name);
    }

    @Override
    public void texts(String name, String item, List<String> values) {
        values.forEach(value -> text(item, value));
    }

    @Override
    public <T> void list(String name, String item, List<T> values, Function<T, ActionResult> content) {
        values.forEach(value -> group(item, content.apply(value)));
    }

    @Override
    public void textMap(String name, String item, String keyField, Map<String, String> values) {
        values.forEach((key, value) -> group(item, pair -> {
            text(keyField, key);
            text("Value", value);
        }));
    }

    @Override
    public <T> void map(String name, String item, Map<String, T> values, Function<T, ActionResult> content) {
        values.forEach((key, value) -> group(item, pair -> {
            text("Name", key);
            group("Value", content.apply(value));
        }));
    }

    @Override
    @Nullable
    String escape(char ascii) {
        return switch (ascii) {
            case '&' -> "&amp;";
            case '<' -> "&lt;";
            case '>' -> "&gt;";
            // A parser would turn a plain one into a line feed.
            case '\r' -> "&#xD;";
            case '\n', '\t' -> null;
            default -> ascii < ' ' ? "&#xFFFD;" : null;
        };
    }

    private void tag(String opening, String name) {
        markup(opening);
        markup(name);
        markup(">");
    }
}

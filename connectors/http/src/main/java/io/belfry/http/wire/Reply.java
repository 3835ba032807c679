package io.belfry.http.wire;

import io.belfry.web.internal.Spool;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes a result as JSON or XML. Where a method takes two names, the first is the JSON member, the second the repeated XML element. */
public abstract sealed class Reply permits JsonReply, XmlReply {
    private static final int REPLACEMENT = 0xFFFD;
    private static final boolean[] PLAIN = new boolean[0x7F];

    static {
        for (char each = ' '; each < PLAIN.length; each++) {
            PLAIN[each] = "\"\\'<>&".indexOf(each) < 0;
        }
    }

    private final Spool out;

    Reply(Spool out) {
        this.out = out;
    }

    public abstract void text(String name, String value);

    public abstract void flag(String name, boolean value);

    public abstract void group(String name, ActionResult content);

    public abstract void texts(String name, String item, List<String> values);

    public abstract <T> void list(String name, String item, List<T> values, Function<T, ActionResult> content);

    public abstract void textMap(String name, String item, String keyField, Map<String, String> values);

    public abstract <T> void map(String name, String item, Map<String, T> values, Function<T, ActionResult> content);

    /** Writes a list as SNS has it, with its items inside an element of its own. */
    public final <T> void members(String name, String item, Collection<T> values, Function<T, ActionResult> content) {
        group(name, inside -> values.forEach(value -> group(item, content.apply(value))));
    }

    /** Returns the escape sequence for an ASCII character, or null if it needs none. */
    abstract @Nullable String escape(char ascii);

    final void markup(String ascii) {
        out.write(ascii, 0, ascii.length());
    }

    /** Writes escaped text, replacing characters that XML cannot carry. No message has any, but an error may quote some. */
    final void content(String text) {
        int written = 0;
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (isPlain(next)) {
                continue;
            }
            out.write(text, written, i);
            if (next < 0x80) {
                String escaped = escape(next);
                if (escaped == null) {
                    out.write(next);
                } else {
                    markup(escaped);
                }
            } else {
                int point = text.codePointAt(i);
                i += Character.charCount(point) - 1;
                boolean unfit = point <= 0xFFFF && (Character.isSurrogate(next) || point > REPLACEMENT);
                encode(unfit ? REPLACEMENT : point);
            }
            written = i + 1;
        }
        out.write(text, written, text.length());
    }

    /** Whether it stands for itself in both JSON and XML. */
    private static boolean isPlain(char next) {
        return next < PLAIN.length && PLAIN[next];
    }

    private void encode(int point) {
        int following = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
        out.write((0xFF80 >> following) | (point >> (6 * following)));
        for (int rest = following - 1; rest >= 0; rest--) {
            out.write(0x80 | ((point >> (6 * rest)) & 0x3F));
        }
    }
}

package io.belfry.shell.input;

import io.belfry.api.JsonNotification;
import io.belfry.api.NotificationFilter;
import io.belfry.api.data.DataPath;
import io.belfry.model.internal.CompiledFilter;
import io.belfry.model.internal.Json;
import io.belfry.model.internal.Words;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads the arguments of a command. They come as objects, since Karaf's shell turns unquoted braces, brackets and
 * stars into lists, maps, closures and file names, and that is worth telling from a mistake in the text.
 */
public final class CommandArguments {
    private static final int MAX_JSON_FILE_BYTES = 16 << 20;
    private static final String QUOTE_IT = "Put it in single quotes, as in '{\"port\":3}', or give it as @file.";

    private final Path folder;

    /** Takes the folder that relative file names start from. */
    public CommandArguments(Path folder) {
        this.folder = folder;
    }

    /** Returns the absolute path for a file's name. */
    public Path path(String name) {
        return folder.resolve(name).toAbsolutePath();
    }

    /** Returns a {@code TYPE} argument. */
    public String type(Object argument) {
        if (argument instanceof Collection<?> || argument instanceof Path) {
            throw new IllegalArgumentException(
                    "The shell expanded TYPE, since it was not quoted. Put it in single quotes, as in 'link.*'.");
        }
        return Words.oneType("TYPE", argument.toString());
    }

    /** Returns a {@code PATH} argument. */
    public DataPath dataPath(Object argument) {
        if (argument instanceof Collection<?> || argument instanceof Path) {
            throw new IllegalArgumentException(
                    "The shell expanded PATH, since it was not quoted. Put it in single quotes, as in '/topology/*'.");
        }
        return DataPath.parse(argument.toString());
    }

    /** Returns the argument itself or, for {@code @file}, that file's text without the space around it. */
    public String text(String argument) throws IOException {
        return argument.startsWith("@") ? read(path(argument.substring(1))).strip() : argument;
    }

    /** Returns any JSON value. */
    public @Nullable Object value(String what, Object argument) throws IOException {
        return parse(what, argument, text -> Optional.ofNullable(Json.parse(text)))
                .orElse(null);
    }

    /** Returns the filter in a {@code --filter} option, or the one that passes everything if there is none. */
    public NotificationFilter filter(@Nullable Object argument) throws IOException {
        return argument == null ? NotificationFilter.any() : parse("--filter", argument, CompiledFilter::parse);
    }

    /** Returns the notification for {@code TYPE JSON}. */
    public JsonNotification notification(Object type, Object json) throws IOException {
        return JsonNotification.of(type(type), parse("The payload", json, CommandArguments::payload));
    }

    private static Map<String, @Nullable Object> payload(String json) {
        if (!(Json.parse(json) instanceof Map<?, ?> object)) {
            throw new IllegalArgumentException("it must be a JSON object, such as '{\"port\":3}'.");
        }
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        object.forEach((name, value) -> members.put(String.valueOf(name), value));
        return members;
    }

    private <T> T parse(String what, Object argument, Function<String, T> parser) throws IOException {
        if (!(argument instanceof CharSequence || argument instanceof Number || argument instanceof Boolean)
                || lostItsQuotes(argument.toString())) {
            throw new IllegalArgumentException(
                    what + " looks like JSON that was not quoted, which the shell takes apart. " + QUOTE_IT);
        }
        String text = argument.toString();
        Path file = text.startsWith("@") ? path(text.substring(1)) : null;
        try {
            return parser.apply(file == null ? text : read(file));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    what + (file == null ? "" : " in " + file) + " is refused: " + e.getMessage()
                            + (file == null && !isJson(text) ? " The shell may have changed it. " + QUOTE_IT : ""),
                    e);
        }
    }

    private static boolean isJson(String text) {
        try {
            var unused = Json.parse(text);
            return true;
        } catch (IllegalArgumentException malformed) {
            return false;
        }
    }

    /** The shell strips the double quotes from {@code {"a":1}}, and sometimes the braces. */
    private static boolean lostItsQuotes(String text) {
        return !text.startsWith("@") && text.contains(":") && !text.contains("\"");
    }

    private static String read(Path file) throws IOException {
        FileFaults.requireRegular(file);
        byte[] bytes;
        try (var in = Files.newInputStream(file)) {
            bytes = in.readNBytes(MAX_JSON_FILE_BYTES + 1);
        } catch (IOException e) {
            throw new IOException("Cannot read " + file + ": " + FileFaults.causeOf(e) + ".", e);
        }
        if (bytes.length > MAX_JSON_FILE_BYTES) {
            throw new IOException(file + " is over 16 MiB, the limit for @file. To publish it, use --file.");
        }
        try {
            String text =
                    charsetOf(bytes).newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (CharacterCodingException e) {
            throw new IOException(file + " is neither UTF-8 nor UTF-16. Save it as UTF-8.", e);
        }
    }

    /** JSON starts with an ASCII character, so its first two bytes tell the encoding even without a BOM. */
    private static Charset charsetOf(byte[] bytes) {
        if (bytes.length < 2) {
            return StandardCharsets.UTF_8;
        }
        if (bytes[0] == 0 || bytes[0] == (byte) 0xFE) {
            return StandardCharsets.UTF_16BE;
        }
        return bytes[1] == 0 || bytes[0] == (byte) 0xFF ? StandardCharsets.UTF_16LE : StandardCharsets.UTF_8;
    }
}

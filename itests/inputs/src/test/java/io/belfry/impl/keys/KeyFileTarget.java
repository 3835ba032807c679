package io.belfry.impl.keys;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.belfry.inputs.FuzzTarget;
import io.belfry.inputs.Pieces;
import io.belfry.inputs.Scratch;
import io.belfry.inputs.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/** A file of keys. An input has its blocks decoded, each after a digit for its kind; other pieces stand between them. */
public final class KeyFileTarget implements FuzzTarget {
    private static final List<String> KINDS = List.of("PRIVATE KEY", "CERTIFICATE", "BELFRY CLUSTER KEY");

    private static Path folder;

    public static String certificate() throws Exception {
        return Files.readString(written().resolve("trust.pem"));
    }

    public static void read(Path file) throws IOException {
        KeyFile.parse(KeyFile.textOf(file));
    }

    private static synchronized Path written() throws Exception {
        if (folder == null) {
            folder = Scratch.folder().resolve("keys");
            new KeyFolder(folder).write(CertificateAuthority.found("belfry", Instant.now(), 1));
        }
        return folder;
    }

    @Override
    public List<byte[]> seeds() throws Exception {
        String text = KeyFile.textOf(written().resolve("authority.pem"));
        List<byte[]> blocks = Pattern.compile("BEGIN ([A-Z ]+)-----([^-]+)")
                .matcher(text)
                .results()
                .map(block -> KINDS.indexOf(block.group(1))
                        + new String(Base64.getMimeDecoder().decode(block.group(2)), ISO_8859_1))
                .map(piece -> piece.getBytes(ISO_8859_1))
                .toList();
        return List.of(text.getBytes(ISO_8859_1), Pieces.pack(blocks));
    }

    @Override
    public boolean accepts(byte[] input) throws Exception {
        var text = new StringBuilder();
        for (byte[] piece : Pieces.of(input)) {
            int kind = piece.length == 0 ? -1 : piece[0] - '0';
            text.append(
                    kind < 0 || kind >= KINDS.size()
                            ? new String(piece, ISO_8859_1)
                            : "-----BEGIN %1$s-----%2$s-----END %1$s-----"
                                    .formatted(
                                            KINDS.get(kind),
                                            Base64.getMimeEncoder()
                                                    .encodeToString(Arrays.copyOfRange(piece, 1, piece.length))));
        }
        KeyFile file;
        try {
            file = KeyFile.parse(text.toString());
        } catch (IOException e) {
            return Texts.refused(e);
        }
        assertEquals(file, KeyFile.parse(new String(file.encode(), ISO_8859_1)));
        return !file.certificates().isEmpty() && !file.privateKeys().isEmpty();
    }
}

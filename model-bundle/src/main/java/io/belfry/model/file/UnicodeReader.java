package io.belfry.model.file;

import com.fasterxml.jackson.core.ErrorReportConfiguration;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.ByteSourceJsonBootstrapper;
import com.fasterxml.jackson.core.util.BufferRecycler;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Decodes JSON in whichever Unicode encoding it has. Unlike the JDK's readers, it hands out everything before an
 * invalid byte first, so that the error comes with the right line.
 */
public final class UnicodeReader extends Reader {
    private static final int BUFFER_SIZE = 8192;
    private static final char BYTE_ORDER_MARK = 0xFEFF;

    /** Bytes that are not text in the file's encoding. */
    public static final class InvalidBytes extends IOException {
        private final long line;

        InvalidBytes(String message, long line) {
            super(message);
            this.line = line;
        }

        public long line() {
            return line;
        }
    }

    private final InputStream in;
    private final ByteBuffer bytes = ByteBuffer.allocate(BUFFER_SIZE).flip();
    private final CharBuffer chars = CharBuffer.allocate(BUFFER_SIZE).flip();
    private @Nullable CharsetDecoder decoder;
    private boolean ended;
    private long bytesRead;
    private long line = 1;
    private char previous = '\n';

    public UnicodeReader(InputStream in) {
        this.in = in;
    }

    public long bytesRead() {
        return bytesRead;
    }

    @Override
    public int read(char[] target, int offset, int length) throws IOException {
        if (!chars.hasRemaining() && !decode()) {
            return -1;
        }
        int count = Math.min(length, chars.remaining());
        chars.get(target, offset, count);
        for (int i = offset; i < offset + count; i++) {
            char c = target[i];
            if (c == '\r' || (c == '\n' && previous != '\r')) {
                line++;
            } else if (c == BYTE_ORDER_MARK && previous == '\n') {
                // Files that were joined have a mark at the start of a later line too. No string can span lines.
                target[i] = ' ';
            }
            previous = c;
        }
        return count;
    }

    private boolean decode() throws IOException {
        if (decoder == null) {
            fill();
            decoder = detect().newDecoder();
        }
        while (true) {
            CoderResult result = decoder.decode(bytes, chars.clear(), ended);
            if (chars.flip().hasRemaining()) {
                return true;
            }
            if (result.isError()) {
                String found = HexFormat.of().withUpperCase().toHexDigits(bytes.get(bytes.position()));
                throw new InvalidBytes(
                        "the byte 0x" + found + " is not valid " + decoder.charset() + " here. Save the file as UTF-8.",
                        line);
            }
            if (ended) {
                return false;
            }
            fill();
        }
    }

    private void fill() throws IOException {
        bytes.compact();
        int count = in.readNBytes(bytes.array(), bytes.position(), bytes.remaining());
        ended = count < bytes.remaining();
        bytesRead += count;
        bytes.position(bytes.position() + count).flip();
    }

    /** Uses Jackson only to detect the encoding, since its reader would silently replace invalid bytes. */
    private Charset detect() throws IOException {
        var context = new IOContext(
                StreamReadConstraints.defaults(),
                StreamWriteConstraints.defaults(),
                ErrorReportConfiguration.defaults(),
                new BufferRecycler(),
                ContentReference.unknown(),
                false);
        return Charset.forName(new ByteSourceJsonBootstrapper(context, bytes.array(), 0, bytes.limit())
                .detectEncoding()
                .getJavaName());
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}

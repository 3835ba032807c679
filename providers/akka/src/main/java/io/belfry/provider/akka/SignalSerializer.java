package io.belfry.provider.akka;

import akka.serialization.SerializerWithStringManifest;
import io.belfry.provider.akka.Signal.Farewell;
import io.belfry.provider.akka.Signal.Greeting;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/** The wire form of signals. Bytes after the known fields are ignored, so that a later version can add some. */
final class SignalSerializer extends SerializerWithStringManifest {
    private static final String GREETING = "G";
    private static final String FAREWELL = "F";
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}._-]{1,64}");

    @Override
    public int identifier() {
        return 0xBE1F;
    }

    @Override
    public String manifest(Object signal) {
        return signal instanceof Greeting ? GREETING : FAREWELL;
    }

    @Override
    public byte[] toBinary(Object signal) {
        var bytes = new ByteArrayOutputStream();
        try (var out = new DataOutputStream(bytes)) {
            if (signal instanceof Greeting greeting) {
                write(greeting, out);
            } else {
                out.writeLong(((Farewell) signal).uid());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    @Override
    public Object fromBinary(byte[] bytes, String manifest) throws NotSerializableException {
        try (var in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            return switch (manifest) {
                case GREETING -> readGreeting(in);
                case FAREWELL -> new Farewell(in.readLong());
                default -> throw new IOException("unknown kind");
            };
        } catch (IOException e) {
            // On this exception Artery drops the message and keeps the connection.
            throw new NotSerializableException("Damaged signal: " + e);
        }
    }

    private static void write(Greeting greeting, DataOutputStream out) throws IOException {
        out.writeUTF(greeting.cluster());
        out.writeUTF(greeting.name());
        out.writeLong(greeting.uid());
        out.writeShort(greeting.members().size());
        for (long uid : greeting.members()) {
            out.writeLong(uid);
        }
        out.writeInt(greeting.rank().size());
        out.writeLong(greeting.rank().lowestUid());
        out.writeBoolean(greeting.wantsReply());
    }

    private static Greeting readGreeting(DataInputStream in) throws IOException {
        String cluster = readName(in);
        String name = readName(in);
        long uid = in.readLong();
        var members = new HashSet<Long>();
        for (int left = in.readUnsignedShort(); left > 0; left--) {
            members.add(in.readLong());
        }
        var rank = new Rank(in.readInt(), in.readLong());
        return new Greeting(cluster, name, uid, Set.copyOf(members), rank, in.readBoolean());
    }

    /** Names end up in the log and on the console. */
    private static String readName(DataInputStream in) throws IOException {
        String name = in.readUTF();
        if (!NAME.matcher(name).matches()) {
            throw new IOException("not a name");
        }
        return name;
    }
}

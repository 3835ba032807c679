package io.belfry.provider.hazelcast;

import static java.util.Objects.requireNonNull;

import com.hazelcast.cluster.Address;
import com.hazelcast.internal.cluster.impl.operations.JoinOperation;
import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells a node of another {@link Island} about this one. It is a join operation, since Hazelcast takes no other from non-members. */
final class GreetingOperation extends OneWayOperation implements JoinOperation {
    static final int CLASS_ID = 2;

    private static final int MAX_MEMBERS = 1024;
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");

    private final Consumer<GreetingOperation> receiver;
    private @Nullable Island island;
    private boolean answer;

    /** Makes one for Hazelcast to read into. */
    GreetingOperation(Consumer<GreetingOperation> receiver) {
        this.receiver = receiver;
    }

    GreetingOperation(Island island, boolean answer) {
        this(unused -> {});
        this.island = island;
        this.answer = answer;
    }

    Island island() {
        return requireNonNull(island);
    }

    boolean isAnswer() {
        return answer;
    }

    @Override
    public int getClassId() {
        return CLASS_ID;
    }

    @Override
    public void run() {
        receiver.accept(this);
    }

    @Override
    protected void writeInternal(ObjectDataOutput out) throws IOException {
        out.writeBoolean(answer);
        out.writeString(island().cluster());
        write(island().witness(), out);
        out.writeInt(island().members().size());
        for (Profile member : island().members()) {
            write(member, out);
        }
    }

    @Override
    protected void readInternal(ObjectDataInput in) throws IOException {
        try {
            read(in);
        } catch (IndexOutOfBoundsException e) {
            // Hazelcast's stream does not check the length of a string.
            throw new IOException("A greeting is cut short", e);
        }
    }

    private void read(ObjectDataInput in) throws IOException {
        answer = in.readBoolean();
        String cluster = readName(in);
        Profile witness = readProfile(in);
        int count = in.readInt();
        if (count < 1 || count > MAX_MEMBERS) {
            throw new IOException("A greeting claims to list " + count + " members");
        }
        List<Profile> members = new ArrayList<>();
        while (members.size() < count) {
            members.add(readProfile(in));
        }
        island = new Island(cluster, witness, members);
    }

    private static void write(Profile profile, ObjectDataOutput out) throws IOException {
        out.writeString(profile.name());
        profile.address().writeData(out);
        out.writeLong(profile.since());
    }

    private static Profile readProfile(ObjectDataInput in) throws IOException {
        String name = readName(in);
        Address address = new Address();
        address.readData(in);
        return new Profile(name, address, in.readLong());
    }

    private static String readName(ObjectDataInput in) throws IOException {
        String name = in.readString();
        if (name == null || !NAME.matcher(name).matches()) {
            throw new IOException("A greeting holds a name that no member or cluster can have");
        }
        return name;
    }
}

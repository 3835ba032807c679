package io.belfry.log.internal;

import java.io.IOException;
import java.nio.file.Path;

/** Why a replica cannot run, in words that tell an operator what to do. */
public final class ReplicaFailure extends IOException {
    /** Enough for the next segments of the log, so that a replica does not stop again as soon as it has started. */
    public static final long RESERVE_BYTES = 16 << 20;

    public ReplicaFailure(String message) {
        super(message);
    }

    private ReplicaFailure(String message, Throwable cause) {
        super(message, cause);
    }

    public static ReplicaFailure damage(Path folder, String what) {
        return new ReplicaFailure("Its data is damaged: " + what + ". " + startOver(folder));
    }

    public static ReplicaFailure foreign(Path folder, String how) {
        return new ReplicaFailure(folder + " holds another cluster's data: " + how
                + ". Correct the settings, or move that folder away, and this member gets the cluster's data.");
    }

    /** Explains a failure to read or write the folder. */
    public static ReplicaFailure of(Path folder, Throwable failure) {
        Throwable cause = failure;
        while (!(cause instanceof ReplicaFailure) && cause.getCause() != null) {
            cause = cause.getCause();
        }
        if (cause instanceof ReplicaFailure known) {
            return known;
        }
        if (String.valueOf(cause.getMessage()).matches("(?is).*(no space left|quota exceeded).*")) {
            return diskFull(folder);
        }
        return new ReplicaFailure(
                "It cannot use " + folder + " (" + cause + "). Check the disk and the folder's permissions. "
                        + startOver(folder),
                failure);
    }

    public static ReplicaFailure diskFull(Path folder) {
        return new ReplicaFailure("The disk that holds " + folder + " is full. Free at least " + (RESERVE_BYTES >> 20)
                + " MiB, and it goes on by itself.");
    }

    private static String startOver(Path folder) {
        return "To start it over, move " + folder
                + " away: it then gets the data from the other members, or, with none, starts empty for belfry:data-import.";
    }
}

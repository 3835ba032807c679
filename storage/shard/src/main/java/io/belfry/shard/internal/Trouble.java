package io.belfry.shard.internal;

import java.io.IOException;
import java.nio.file.Path;

/** Why a replica cannot run, in words that tell an operator what to do. */
final class Trouble extends IOException {
    Trouble(String message) {
        super(message);
    }

    private Trouble(String message, Throwable cause) {
        super(message, cause);
    }

    static Trouble damage(Path folder, String what) {
        return new Trouble("Its data is damaged: " + what + ". " + startOver(folder));
    }

    static Trouble foreign(Path folder, String how) {
        return new Trouble(folder + " holds another cluster's data: " + how
                + ". Correct the settings, or move that folder away, and this member gets the cluster's data.");
    }

    /** Explains a failure to read or write the folder. */
    static Trouble of(Path folder, Throwable failure) {
        Throwable cause = failure;
        while (!(cause instanceof Trouble) && cause.getCause() != null) {
            cause = cause.getCause();
        }
        if (cause instanceof Trouble known) {
            return known;
        }
        if (String.valueOf(cause.getMessage()).matches("(?is).*(no space left|quota exceeded).*")) {
            return diskFull(folder);
        }
        return new Trouble(
                "It cannot use " + folder + " (" + cause + "). Check the disk and the folder's permissions. "
                        + startOver(folder),
                failure);
    }

    static Trouble diskFull(Path folder) {
        return new Trouble("The disk that holds " + folder + " is full. Free at least " + (Folder.RESERVE_BYTES >> 20)
                + " MiB, and it goes on by itself.");
    }

    private static String startOver(Path folder) {
        return "To start it over, move " + folder
                + " away: it then gets the data from the other members, or, with none, starts empty for belfry:data-import.";
    }
}

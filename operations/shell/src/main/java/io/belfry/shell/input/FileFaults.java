package io.belfry.shell.input;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Words for the file system's refusals, whose own messages are often no more than the path. */
public final class FileFaults {
    private FileFaults() {}

    /** Returns the cause, without the path. */
    public static String causeOf(IOException fault) {
        if (fault instanceof NoSuchFileException) {
            return "no such file or folder";
        }
        if (fault instanceof AccessDeniedException) {
            return "permission denied";
        }
        String cause = fault instanceof FileSystemException refusal ? refusal.getReason() : fault.getMessage();
        return cause == null ? "the file system refused" : cause;
    }

    /** Refuses, before it is opened, whatever is not a readable regular file: opening a pipe can block for good. */
    public static void requireRegular(Path file) throws IOException {
        String cause;
        if (!Files.exists(file)) {
            cause = "no such file on this member's machine";
        } else if (Files.isDirectory(file)) {
            cause = "it is a folder. Name a file";
        } else if (!Files.isRegularFile(file)) {
            cause = "it is a pipe or a device, which can be read only once. Copy it to a regular file first";
        } else if (!Files.isReadable(file)) {
            cause = "permission denied";
        } else {
            return;
        }
        throw new IOException("Cannot read " + file + ": " + cause + ".");
    }
}

package io.belfry.cluster;

/** The command line is wrong, in a way that its parser cannot see. */
public final class UsageException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public UsageException(String message) {
        super(message);
    }

    /** Parses a number within a range, or throws a {@code UsageException}. */
    public static int unlessNumber(String what, String text, int least, int most) {
        int number = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : -1;
        if (number < least || number > most) {
            throw new UsageException(
                    what + " must be a number from " + least + " to " + most + ", but is \"" + text + "\".");
        }
        return number;
    }
}

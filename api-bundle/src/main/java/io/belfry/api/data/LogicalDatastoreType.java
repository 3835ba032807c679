package io.belfry.api.data;

/** One of the two trees. Both are replicated and stored alike, and one transaction can write to both. */
public enum LogicalDatastoreType {
    /** What the network should be. */
    CONFIGURATION("config"),
    /** What the network is. */
    OPERATIONAL("operational");

    private final String word;

    LogicalDatastoreType(String word) {
        this.word = word;
    }

    /** Its name on the console and in stored data. */
    public String word() {
        return word;
    }

    /**
     * Returns the store for {@code config} or {@code operational}, in any letter case.
     *
     * @throws IllegalArgumentException for any other word
     */
    public static LogicalDatastoreType parse(String word) {
        for (LogicalDatastoreType store : values()) {
            if (store.word.equalsIgnoreCase(word.strip()) || store.name().equalsIgnoreCase(word.strip())) {
                return store;
            }
        }
        throw new IllegalArgumentException("\"" + word + "\" is not a store. Use config or operational.");
    }
}

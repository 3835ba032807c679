package io.belfry.provider.akka;

/**
 * Decides which of two islands stays when they meet: the larger, and of equals the one with the lowest uid.
 *
 * @param size how many nodes are in touch there
 */
record Rank(int size, long lowestUid) implements Comparable<Rank> {
    @Override
    public int compareTo(Rank other) {
        return size != other.size ? Integer.compare(size, other.size) : Long.compare(other.lowestUid, lowestUid);
    }
}

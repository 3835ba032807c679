package io.belfry.provider.akka;

/**
 * Decides which of two separately formed Akka clusters stays when they meet: the larger, or else the one with the lowest uid.
 *
 * @param size how many nodes are in touch there
 */
record Rank(int size, long lowestUid) implements Comparable<Rank> {
    @Override
    public int compareTo(Rank other) {
        return size != other.size ? Integer.compare(size, other.size) : Long.compare(other.lowestUid, lowestUid);
    }
}

package io.belfry.impl.routing;

/** Highest-random-weight hashing. Every member must compute the same, in every release: it is part of the wire format. */
final class Rendezvous {
    private Rendezvous() {}

    static long seed(String member, int seat) {
        long hash = seat;
        for (int i = 0; i < member.length(); i++) {
            hash = mix(hash + member.charAt(i));
        }
        return hash;
    }

    static GroupInstance winner(long key, GroupInstance[] instances) {
        GroupInstance winner = instances[0];
        long best = Long.MIN_VALUE;
        for (GroupInstance instance : instances) {
            long weight = mix(key + instance.seed());
            if (weight > best) {
                best = weight;
                winner = instance;
            }
        }
        return winner;
    }

    /** One step of the SplitMix64 generator. */
    static long mix(long value) {
        long z = value + 0x9E3779B97F4A7C15L;
        z = (z ^ (z >>> 30)) * 0xBF58476D1CE4E5B9L;
        z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
        return z ^ (z >>> 31);
    }
}

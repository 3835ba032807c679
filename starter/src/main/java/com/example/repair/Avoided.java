package com.example.repair;

import java.util.Set;
import java.util.TreeSet;

/** The ports of one switch that traffic avoids. The tree keeps one for each switch. */
record Avoided(Set<Integer> ports) {
    static final Avoided NONE = new Avoided(Set.of());

    Avoided with(int port) {
        Set<Integer> more = new TreeSet<>(ports);
        more.add(port);
        return new Avoided(more);
    }
}

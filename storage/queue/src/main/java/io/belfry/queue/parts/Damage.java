package io.belfry.queue.parts;

import java.io.IOException;

/** A part does not hold what was written to it. */
public final class Damage extends IOException {
    Damage(Part part, String what) {
        super("the part " + part.name() + " is damaged: " + what);
    }
}

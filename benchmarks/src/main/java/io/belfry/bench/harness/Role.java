package io.belfry.bench.harness;

import java.util.List;

/** What a {@link JvmMain} does. It needs a public constructor, and is called by one thread. */
public interface Role {
    /** Returns the numbers of the answer. */
    List<Number> obey(Command command) throws Exception;
}

package io.belfry.runtime.internal;

/** The broker's memory budget, as an OSGi service for Belfry's other bundles. */
public interface MemoryAccounts {
    /** The account of a holder, whose name is shown to operators. */
    MemoryAccount memory(String holder);
}

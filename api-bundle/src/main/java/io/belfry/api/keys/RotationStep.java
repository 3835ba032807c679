package io.belfry.api.keys;

/** The steps that replace a cluster's keys, in their order. Members that are one step apart work together. */
public enum RotationStep {
    /** Makes new keys, which members accept but do not use yet. */
    TRUST,
    /** Members use the new keys, and still accept the old. */
    SWITCH,
    /** Members refuse the old keys. */
    DROP
}

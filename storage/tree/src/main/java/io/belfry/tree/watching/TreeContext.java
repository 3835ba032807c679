package io.belfry.tree.watching;

import io.belfry.impl.internal.BrokerServices;
import io.belfry.log.internal.ReplicatedLog;
import io.belfry.runtime.internal.Platform;
import io.belfry.tree.state.TreeMachine;

/**
 * What the parts of one member's data broker work with.
 *
 * @param machine the state that the log drives
 * @param platform the time and threads for their own tasks
 */
public record TreeContext(BrokerServices broker, ReplicatedLog log, TreeMachine machine, Platform platform) {}

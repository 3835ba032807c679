/**
 * The node's end of {@code bin/cluster exec}. Karaf's SSH server runs one command per login and writes errors among
 * the output, so the tool puts this bundle into the nodes that it makes. No feature or distribution holds it.
 */
@NullMarked
package io.belfry.cluster.agent;

import org.jspecify.annotations.NullMarked;

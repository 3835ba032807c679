package io.belfry.testkit.internal.world;

import java.time.Duration;

/**
 * How a network treats frames.
 *
 * @param loss the share of frames that vanish
 * @param echo the share of frames that come twice
 * @param damage the share of frames in which one bit is flipped
 * @param delay the longest time on the way; order is kept
 * @param detection the longest time until a member notices that another has come or gone
 */
public record NetworkConditions(double loss, double echo, double damage, Duration delay, Duration detection) {
    public static final NetworkConditions FAIR = new NetworkConditions(0, 0, 0, Duration.ZERO, Duration.ZERO);
}

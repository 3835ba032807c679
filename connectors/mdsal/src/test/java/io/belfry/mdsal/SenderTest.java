package io.belfry.mdsal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.opendaylight.yangtools.yang.model.api.stmt.SchemaNodeIdentifier.Absolute;

@Timeout(60)
class SenderTest {
    private final TypeSender sender = new TypeSender();
    private final CompletableFuture<Void> release = new CompletableFuture<>();
    private final Republished incoming = incoming();

    @AfterEach
    void stop() {
        release.complete(null);
        sender.stop();
    }

    @Test
    void itStretchesUpToItsBoundAndOnlyUntilThatVeryNotificationHasPassed() {
        assertThat(fill()).isEqualTo(TypeSender.ROOM);

        sender.stretchFor(incoming);
        sender.putEnded();
        sender.relax(incoming);
        assertThat(fill()).isEqualTo(TypeSender.ROOM);

        sender.stretchFor(incoming);
        sender.putEnded();
        sender.relax(incoming());
        assertThat(fill()).isEqualTo(TypeSender.STRETCHED_ROOM);
    }

    @Test
    void itStaysStretchedForAPutThatOutlastsItsNotification() {
        sender.stretchFor(incoming);
        sender.relax(incoming);

        assertThat(fill()).isEqualTo(TypeSender.STRETCHED_ROOM);
    }

    @Test
    void stoppingSaysHowManyWereLeftAndRefusesMore() {
        var started = new CompletableFuture<Void>();
        sender.add(() -> {
            started.complete(null);
            release.join();
        });
        sender.add(() -> {});
        sender.add(() -> {});
        started.join();

        assertThat(sender.stop()).isEqualTo(2);
        assertThat(sender.add(() -> {})).isFalse();
    }

    /** Adds until it would have to wait, which an interrupted thread does not, and returns how many it holds then. */
    private int fill() {
        do {
            Thread.currentThread().interrupt();
        } while (sender.add(release::join));
        assertThat(Thread.interrupted()).isTrue();
        return sender.waiting();
    }

    private static Republished incoming() {
        return new Republished(Absolute.of(Fans.NAME), Fans.container(Fans.NAME), Fans.TIME);
    }
}

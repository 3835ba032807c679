package io.belfry.provider.akka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import akka.event.Logging;
import akka.remote.artery.Association;
import org.junit.jupiter.api.Test;

class EngineLogTest {
    @Test
    void aSendToAnAddressThatArteryHasJustForgottenIsNoError() {
        Throwable forgotten = catchThrowable(Association.RemovedQueueWrapper$.MODULE$::queue);

        assertThat(EngineLog.isHarmless(errorOf(forgotten))).isTrue();
        assertThat(EngineLog.isHarmless(errorOf(new UnsupportedOperationException("other"))))
                .isFalse();
    }

    private static Logging.Error errorOf(Throwable cause) {
        return new Logging.Error(cause, "test", EngineLogTest.class, "swallowing exception during message send");
    }
}

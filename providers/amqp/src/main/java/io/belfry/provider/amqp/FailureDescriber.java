package io.belfry.provider.amqp;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AuthenticationFailureException;
import com.rabbitmq.client.PossibleAuthenticationFailureException;
import com.rabbitmq.client.ShutdownSignalException;
import java.security.cert.CertificateException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Why a broker session failed, in a sentence that stays the same while its cause lasts, so that it is logged once.
 *
 * @param passing whether it is likely to end without an operator
 * @param nameTaken whether another node holds this member's queue
 */
record FailureDescriber(String sentence, boolean passing, boolean nameTaken) {
    private record Reply(int code, String text) {}

    static FailureDescriber of(Exception failure, BrokerEndpoint broker, String member) {
        Reply reply = cause(failure, ShutdownSignalException.class)
                .flatMap(FailureDescriber::replyIn)
                .orElse(new Reply(0, ""));
        boolean refused = reply.code() == AMQP.ACCESS_REFUSED || reply.code() == AMQP.NOT_ALLOWED;
        String subject = "The AMQP broker " + broker;
        if (failure instanceof AmqpRefusal) {
            return lasting(Objects.toString(failure.getMessage()));
        }
        // Qpid has no code of its own for this.
        if (reply.code() == AMQP.RESOURCE_LOCKED || reply.text().contains("is exclusive")) {
            return new FailureDescriber(
                    subject + " already has a member named " + member + " in this cluster. This node stays out "
                            + "until that one is gone. Give each node its own member.name.",
                    true,
                    true);
        }
        // The first exception always means a refused login; its superclass may also mean that the connection broke
        // during login.
        if (failure instanceof AuthenticationFailureException
                || (failure instanceof PossibleAuthenticationFailureException && refused)) {
            return lasting(subject + " refused the login of " + broker.username()
                    + ". Correct the settings username and password of " + BrokerEndpoint.PID + ".");
        }
        if (cause(failure, CertificateException.class).isPresent()) {
            return lasting(subject + " has a certificate that the JVM does not trust, or that is not for "
                    + broker.host() + ". Add its issuer to the JVM's trust store, and use a host name that it lists.");
        }
        if (refused || reply.code() == AMQP.NOT_FOUND || reply.code() == AMQP.INVALID_PATH) {
            return lasting(subject + " answered \"" + reply.text() + "\". Check that the virtual host exists, and "
                    + "what " + broker.username() + " may do there.");
        }
        return new FailureDescriber(
                subject + " cannot be reached. Check that it runs, and the scheme and port in the setting uri of "
                        + BrokerEndpoint.PID + ". This node keeps trying.",
                true,
                false);
    }

    private static FailureDescriber lasting(String sentence) {
        return new FailureDescriber(sentence, false, false);
    }

    private static Optional<Reply> replyIn(ShutdownSignalException signal) {
        if (signal.getReason() instanceof AMQP.Connection.Close close) {
            return Optional.of(new Reply(close.getReplyCode(), close.getReplyText()));
        }
        if (signal.getReason() instanceof AMQP.Channel.Close close) {
            return Optional.of(new Reply(close.getReplyCode(), close.getReplyText()));
        }
        return Optional.empty();
    }

    private static <T> Optional<T> cause(Throwable failure, Class<T> type) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst();
    }
}

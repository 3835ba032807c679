package io.belfry.pusher.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.security.NoSuchAlgorithmException;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.sasl.SaslClient;
import org.apache.kafka.common.message.SaslAuthenticateRequestData;
import org.apache.kafka.common.message.SaslHandshakeRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.SaslAuthenticateRequest;
import org.apache.kafka.common.requests.SaslAuthenticateResponse;
import org.apache.kafka.common.requests.SaslHandshakeRequest;
import org.apache.kafka.common.requests.SaslHandshakeResponse;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;
import org.apache.kafka.common.security.scram.internals.ScramSaslClient;

/** Logs in by SASL. It avoids JAAS, whose text configuration is open to injection and whose providers are global to the JVM. */
final class SaslLogin {
    private SaslLogin() {}

    static void perform(BrokerConnection session, KafkaAccess access) throws IOException {
        String user = access.endpoint().user().orElseThrow();
        String password = access.endpoint().password().orElseThrow();
        SaslHandshakeResponse offer = session.call(
                new SaslHandshakeRequest.Builder(new SaslHandshakeRequestData().setMechanism(access.mechanism())),
                SaslHandshakeResponse.class);
        if (offer.error() != Errors.NONE) {
            throw new IOException("The broker " + session.broker() + " takes no login by " + access.mechanism()
                    + ". It offers " + offer.enabledMechanisms() + ".");
        }
        if (access.mechanism().equals("PLAIN")) {
            step(session, user, ("\0" + user + "\0" + password).getBytes(UTF_8));
            return;
        }
        SaslClient scram = scram(access.mechanism(), user, password);
        byte[] token = scram.evaluateChallenge(new byte[0]);
        while (!scram.isComplete()) {
            token = scram.evaluateChallenge(step(session, user, token));
        }
    }

    private static byte[] step(BrokerConnection session, String user, byte[] token) throws IOException {
        SaslAuthenticateResponse reply = session.call(
                new SaslAuthenticateRequest.Builder(new SaslAuthenticateRequestData().setAuthBytes(token)),
                SaslAuthenticateResponse.class);
        if (reply.error() != Errors.NONE) {
            throw new IOException("The broker " + session.broker() + " refused the login of " + user + ".");
        }
        return reply.saslAuthBytes();
    }

    private static SaslClient scram(String mechanism, String user, String password) throws IOException {
        try {
            return new ScramSaslClient(ScramMechanism.forMechanismName(mechanism), callbacks -> {
                for (Callback callback : callbacks) {
                    if (callback instanceof NameCallback name) {
                        name.setName(user);
                    } else if (callback instanceof PasswordCallback secret) {
                        secret.setPassword(password.toCharArray());
                    }
                }
            });
        } catch (NoSuchAlgorithmException e) {
            throw new IOException("The JVM lacks what " + mechanism + " needs", e);
        }
    }
}

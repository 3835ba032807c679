package io.belfry.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.belfry.api.admin.Counter;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LoginTest extends EventsFixture {
    private static final String STREAM = EVENTS + "?type=t";

    @Test
    void withoutAGoodLoginNothingIsLetIn() {
        List<String> wrong = List.of(
                basic("ops:wrong"),
                basic("ops:"),
                basic("nobody:s3:cret"),
                basic("ops"),
                basic(":"),
                basic("_g_:admingroup:group"),
                "Basic !!!",
                "Basic",
                "Bearer abc");

        for (EventsRoute route : EventsRoute.values()) {
            assertThat(send(bare(route.method, route.path.replace("{name}", "faults"), BodyPublishers.noBody()))
                            .headers()
                            .firstValue("WWW-Authenticate"))
                    .hasValue("Basic realm=\"karaf\", charset=\"UTF-8\"");
            for (String login : wrong) {
                assertThat(send(request(route.method, route.path.replace("{name}", "faults"))
                                        .setHeader("Authorization", login))
                                .status())
                        .as(login)
                        .isEqualTo(401);
            }
        }
        assertNothingHappened();
    }

    @Test
    void aViewerIsRefusedEvenIfNamedAdmin() {
        for (String login : List.of(VIEWER, basic("admin:named"))) {
            assertThat(send(request("POST", EVENTS).setHeader("Authorization", login))
                            .error())
                    .isEqualTo("This needs a role that may run belfry:publish: admin.");
            assertThat(send(request("GET", STREAM).setHeader("Authorization", login))
                            .error())
                    .isEqualTo("This needs a role that may run belfry:subscribe: admin.");
        }
        assertNothingHappened();
    }

    @Test
    void eachRouteFollowsTheRuleOfItsCommand() {
        rules.put("publish", "manager, viewer # for the dashboards");
        rules.put("subscribe", "auditor # not admin, viewer");

        assertThat(send(request("POST", EVENTS).setHeader("Authorization", VIEWER))
                        .status())
                .isEqualTo(200);
        assertThat(send(request("GET", STREAM)).status()).isEqualTo(403);

        rules.put("publish", "");
        assertThat(send(request("POST", EVENTS)).status()).isEqualTo(403);
    }

    @Test
    void aPasswordWithAnAccentIsTakenInBothEncodingsThatClientsUse() {
        for (Charset charset : List.of(UTF_8, StandardCharsets.ISO_8859_1)) {
            String login = "basic " + Base64.getEncoder().encodeToString("accent:sésame".getBytes(charset));

            assertThat(send(request("POST", EVENTS).setHeader("Authorization", login))
                            .status())
                    .isEqualTo(200);
        }
    }

    @Test
    void noFormCanPublishEvenWithALogin() {
        for (String type : List.of(
                "text/plain",
                "application/x-www-form-urlencoded",
                "multipart/form-data; boundary=a",
                "text/plain; x=application/json")) {
            assertThat(send(request("POST", EVENTS).setHeader("Content-Type", type))
                            .status())
                    .as(type)
                    .isEqualTo(415);
        }
        assertThat(send(bare("POST", EVENTS, BodyPublishers.ofString(numbered(1)))
                                .header("Authorization", ADMIN))
                        .status())
                .isEqualTo(415);
        assertNothingHappened();
    }

    @Test
    void aPageOfAnotherOriginCanNeitherPublishNorJoinAGroup() {
        Map.of("Sec-Fetch-Site", List.of("cross-site", "same-site"), "Origin", List.of("http://127.0.0.1:1", "null"))
                .forEach((header, values) -> values.forEach(value -> {
                    assertThat(send(request("POST", EVENTS).header(header, value))
                                    .status())
                            .isEqualTo(403);
                    assertThat(send(request("GET", STREAM).header(header, value))
                                    .status())
                            .isEqualTo(403);
                }));
        Answer preflight = send(request("OPTIONS", EVENTS).header("Origin", "http://127.0.0.1:1"));

        assertThat(preflight.status()).isEqualTo(405);
        assertThat(preflight.headers().firstValue("Allow")).hasValue("GET, POST");
        assertThat(preflight.headers().firstValue("Access-Control-Allow-Origin"))
                .isEmpty();
        assertNothingHappened();
    }

    @Test
    void aPageOfTheSameOriginCan() {
        assertThat(send(request("POST", EVENTS).header("Sec-Fetch-Site", "same-origin"))
                        .status())
                .isEqualTo(200);
        assertThat(send(request("POST", EVENTS).header("Origin", "http://127.0.0.1:" + connector.getLocalPort()))
                        .status())
                .isEqualTo(200);
    }

    private void assertNothingHappened() {
        assertThat(count(Counter.PUBLISHED)).isZero();
        assertThat(subscriptions()).isEmpty();
    }
}

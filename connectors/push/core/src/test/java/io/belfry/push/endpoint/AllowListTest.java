package io.belfry.push.endpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing here is looked up or dialled. */
class AllowListTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            hook.example,        HOOK.example.,       80,   true
            hook.example,        a.hook.example,      80,   false
            hook.example:8080,   hook.example,        8080, true
            hook.example:8080,   hook.example,        80,   false
            my_hook,             my_hook,             80,   true
            *.example,           a.b.example,         80,   true
            *.example,           example,             80,   false
            *.example,           badexample,          80,   false
            *.example:9092,      a.example,           9093, false
            localhost,           127.0.0.1,           80,   false
            127.0.0.1,           localhost,           80,   false
            127.0.0.1,           127.0.0.2,           80,   false
            127.0.0.1:81,        127.0.0.1,           80,   false
            127.0.0.1,           [::ffff:127.0.0.1],  80,   true
            [::1],               [0:0:0:0:0:0:0:1],   80,   true
            ::1,                 ::1,                 80,   true
            [::1]:81,            [::1],               80,   false
            192.0.2.64/26,       192.0.2.127,         80,   true
            192.0.2.64/26,       192.0.2.128,         80,   false
            192.0.2.64/26,       192.0.2.63,          80,   false
            0.0.0.0/0,           [::1],               80,   false
            0.0.0.0/0,           hook.example,        80,   false
            2001:db8::/32,       [2001:db8:1::1],     80,   true
            [2001:db8::]/32,     [2001:db9::1],       80,   false
            ::/0,                [::ffff:192.0.2.1],  80,   false
            """)
    void aHostIsJudgedAsItIsWritten(String list, String host, int port, boolean allowed) {
        assertThat(AllowList.parse(list).allows(EndpointHost.parse(host).orElseThrow(), port))
                .isEqualTo(allowed);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "*",
                "*.1",
                "*.192.0.2.1",
                "a b",
                "a/8",
                "192.0.2.0/33",
                "a:0",
                "a:b",
                "[::1",
                "1.2.3",
                "http://a"
            })
    void aWrongEntryIsRefused(String entry) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> AllowList.parse("localhost, " + entry))
                .withMessageContaining("entry 2");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            hook.example,                 hook.example, 192.0.2.1, true
            hook.example,                 hook.example, 127.0.0.1, false
            hook.example,                 hook.example, [::1],     false
            hook.example,                 hook.example, 0.0.0.0,   false
            hook.example,                 hook.example, [fe80::1], false
            hook.example,                 hook.example, [::7f00:1], false
            hook.example,                 hook.example, [64:ff9b::7f00:1], false
            hook.example,                 hook.example, [64:ff9b::c000:201], true
            'hook.example, 127.0.0.0/8',  hook.example, 127.0.0.1, true
            localhost,                    localhost,    127.0.0.1, true
            """)
    void aListedNameCannotPointInwardsUnlessThatAddressIsListed(
            String list, String name, String address, boolean allowed) {
        assertThat(AllowList.parse(list)
                        .allowsAt(
                                EndpointHost.parse(name).orElseThrow(),
                                EndpointHost.parse(address).orElseThrow().address(),
                                80))
                .isEqualTo(allowed);
    }
}

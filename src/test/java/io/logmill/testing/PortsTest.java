package io.logmill.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PortsTest {
    private static final int FIRST_PORT_THAT_LINUX_CHOOSES = 32_768;

    @Test
    void noPortIsGivenTwiceOrOpenToOutgoingConnections() {
        List<Integer> ports = Stream.generate(Ports::free).limit(1_000).toList();
        assertThat(ports).doesNotHaveDuplicates().allMatch(port -> port < FIRST_PORT_THAT_LINUX_CHOOSES);
    }
}

package io.logmill.faults;

import io.logmill.testing.Gate;
import io.logmill.testing.TestHdfs;
import io.logmill.testing.TestKafka;
import io.logmill.testing.TestKudu;
import kafka.server.BrokerServer;

/** Takes a real server away for the length of a step, and then brings it back. */
public final class Outages {
    private Outages() {}

    public interface Step {
        void run() throws Exception;
    }

    public static void withoutNameNode(Step meanwhile) throws Exception {
        TestHdfs.cluster().shutdownNameNode(TestHdfs.ACTIVE);
        try {
            meanwhile.run();
        } finally {
            TestHdfs.cluster().restartNameNode(TestHdfs.ACTIVE, false);
            TestHdfs.cluster().transitionToActive(TestHdfs.ACTIVE);
        }
    }

    public static void withoutTabletServer(Step meanwhile) throws Exception {
        TestKudu.cluster().killAllTabletServers();
        try {
            meanwhile.run();
        } finally {
            TestKudu.cluster().startAllTabletServers();
        }
    }

    public static void withoutKudu(Step meanwhile) throws Exception {
        TestKudu.cluster().killAllMasterServers();
        try {
            meanwhile.run();
        } finally {
            TestKudu.cluster().startAllMasterServers();
        }
    }

    public static void withoutBroker(Step meanwhile) throws Exception {
        BrokerServer broker =
                TestKafka.broker().getCluster().brokers().values().iterator().next();
        broker.shutdown();
        try {
            meanwhile.run();
        } finally {
            broker.startup();
        }
    }

    /** Cuts every connection to the server behind the gate. */
    public static void withoutServerBehind(Gate gate, Step meanwhile) throws Exception {
        gate.apply(request -> null);
        try {
            meanwhile.run();
        } finally {
            gate.letAllPass();
        }
    }
}

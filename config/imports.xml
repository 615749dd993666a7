<?xml version="1.0"?>
<!DOCTYPE import-control PUBLIC "-//Checkstyle//DTD ImportControl Configuration 1.4//EN" "https://checkstyle.org/dtds/import_control_1_4.dtd">
<!-- What a package may import, where a module's dependencies alone would allow more. -->
<import-control pkg="org.nexq" strategyOnMismatch="allowed">
  <disallow pkg="net.openhft"/>

  <subpackage name="internal.lane">
    <allow pkg="net.openhft"/>
  </subpackage>

  <!-- The protocol core has no sockets, threads or clock. -->
  <subpackage name="internal.prudp">
    <disallow pkg="java.nio.channels"/>
    <disallow pkg="java.util.concurrent"/>
    <disallow class="java.time.Clock"/>
  </subpackage>

  <!-- Nor has the router. Inside it, workers use calls, and calls use sessions. -->
  <subpackage name="internal.router">
    <allow class="java.util.concurrent.TimeUnit"/>
    <disallow pkg="java.(nio.(channels|file)|util.concurrent)" regex="true"/>
    <disallow class="java.time.(Clock|InstantSource)|java.net.\w*Socket" regex="true"/>
    <disallow class="org.nexq.internal.lane.(Lane|LaneStore)" regex="true"/>
    <subpackage name="workers">
      <disallow pkg="org.nexq.internal.router" exact-match="true"/>
    </subpackage>
    <subpackage name="calls">
      <disallow pkg="org.nexq.internal.router" exact-match="true"/>
      <disallow pkg="org.nexq.internal.router.workers"/>
    </subpackage>
    <subpackage name="sessions">
      <disallow pkg="org.nexq.internal.router" exact-match="true"/>
      <disallow pkg="org.nexq.internal.router.(workers|calls)" regex="true"/>
    </subpackage>
  </subpackage>

  <!-- The front shares two enums with the api, and otherwise knows nothing of plugins. -->
  <subpackage name="internal.front">
    <disallow class="org.nexq.api.(?!Endpoint$|CloseReason$).*" regex="true"/>
    <subpackage name="transport">
      <disallow pkg="org.nexq.internal.front.(control|admin)" regex="true"/>
      <disallow pkg="org.nexq.internal.router.workers"/>
      <subpackage name="net">
        <disallow pkg="org.nexq.internal.router"/>
      </subpackage>
    </subpackage>
    <subpackage name="(cluster|admin)" regex="true">
      <!-- The admin port passes from front to front with the other listeners. -->
      <allow class="org.nexq.internal.front.transport.net.ListeningSockets"/>
      <disallow pkg="org.nexq.internal.(prudp|front.transport|front.control)" regex="true"/>
    </subpackage>
  </subpackage>

  <!-- A call does not depend on how its handler was set up. -->
  <subpackage name="internal.engine.call">
    <disallow pkg="org.nexq.internal.engine.setup"/>
  </subpackage>

  <!-- Operators' commands and the supervisor know the front only by its control socket. -->
  <subpackage name="internal.launcher.(operate|supervisor)" regex="true">
    <disallow pkg="org.nexq.internal.(front|router)" regex="true"/>
  </subpackage>

  <!-- The api, and the plugins that we ship, see what a user's plugin sees. -->
  <subpackage name="(api|plugins|examples)" regex="true">
    <disallow pkg="org.nexq.internal"/>
  </subpackage>
</import-control>

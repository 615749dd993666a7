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

  <!-- The api, and the plugins that we ship, see what a user's plugin sees. -->
  <subpackage name="(api|plugins|examples)" regex="true">
    <disallow pkg="org.nexq.internal"/>
  </subpackage>
</import-control>

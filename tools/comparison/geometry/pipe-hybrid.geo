// A pipe along z, 1 across and 8 long, with 4 n edges round it: tetrahedra inside five layers
// of prisms, each a quarter thicker than the one before.
DefineConstant[ n = 13 ];
spacing = Pi / (4 * n);
Mesh.Algorithm = 6;
Mesh.Algorithm3D = 1;
Mesh.MeshSizeMax = spacing;

// The inlet's points and arcs count from 1, and the outlet's from 11.
For base In {0:10:10}
  z = 8 * base / 10;
  Point(base + 5) = {0, 0, z};
  For k In {1:4}
    Point(base + k) = {Cos(k * Pi / 2) / 2, Sin(k * Pi / 2) / 2, z};
  EndFor
  For k In {1:4}
    Circle(base + k) = {base + k, base + 5, base + k % 4 + 1};
  EndFor
EndFor
For k In {1:4}
  Line(20 + k) = {k, 10 + k};
EndFor
For k In {1:4}
  Curve Loop(k) = {k, 21 + k % 4, -10 - k, -20 - k};
  Surface(k) = {k};
EndFor

// With regular triangles on the wall, the prisms stay within the planes of the two ends.
Transfinite Curve{1:4, 11:14} = n + 1;
Transfinite Curve{21:24} = Round(8 / spacing) + 1;
Transfinite Surface{1:4};

inwards = 0;
For k In {0:4}
  inwards -= 0.2 * spacing * 1.25^k;
  levels[k] = inwards;
EndFor
shell[] = Extrude { Surface{1:4}; Layers{{1, 1, 1, 1, 1}, levels[]}; Recombine; };

// For each quarter, shell has its inner face, its volume and its four sides from the inlet on.
coreWall[] = shell[{0:18:6}];
For k In {0:3}
  edges[] = Boundary { Surface{coreWall[k]}; };
  coreInlet[k] = edges[0];
  coreOutlet[k] = edges[2];
EndFor
Curve Loop(1001) = {coreInlet[]};
Curve Loop(1002) = {coreOutlet[]};
Plane Surface(1001) = {1001};
Plane Surface(1002) = {1002};
Surface Loop(1003) = {coreWall[], 1001, 1002};
Volume(1003) = {1003};

Physical Surface("inlet") = {1001, shell[{2:20:6}]};
Physical Surface("outlet") = {1002, shell[{4:22:6}]};
Physical Surface("walls") = {1:4};
Physical Volume("fluid") = {1003, shell[{1:19:6}]};
